-- A model's parts, poses, variants, cameras and lights.
local files, gltf = require "model_files", require "gltf_files"
local t = require "harness"
local samples = require "gltf_samples"(gltf)

local RED, GREEN, BLUE, NONE = color(1, 0, 0), color(0, 1, 0), color(0, 0, 1), color(0)

local function house(options) return files.load("house.glb", gltf.glb(samples.house), options) end

local function shows(world, ...)
  local view = camera { lookfrom = vec3(0, 0, 5), lookat = vec3.zero, ortho = 1 }
  local picture =
    render { world = world, camera = view, background = 0, width = 6, height = 1, samples = 1, output = false }
  for i, expected in ipairs { ... } do t.near(picture:get(2 * i, 1), expected, 1e-4) end
end

local function names(shape)
  local words = {}
  for i, part in ipairs(shape:parts()) do words[i] = part.name .. ":" .. part.material_name end
  return table.concat(words, " ")
end

t.test("parts come in the file's order, where they stand", function()
  t.equal(names(house()), "Door:Paint Wall:Plaster Sign:Paint")
  local sign = house():scale(2):parts()[3]
  t.equal(sign.shape:bounds(), vec3(2, -2, 0))
  t.equal(sign.material.emit, RED)
  t.equal(names(house { material = material.normal() }), names(house()))
end)

t.test("with takes the names of parts and of materials", function()
  shows(house():with { Paint = material.light(BLUE) }, BLUE, GREEN, BLUE)
  shows(house():with { Sign = { emit = GREEN }, Paint = { emit = BLUE } }, BLUE, GREEN, GREEN)
  local rough = house():with { Paint = { roughness = 0.25 }, Door = { metallic = 0.5 } }:parts()[1].material
  t.equal(vec3(rough.roughness, rough.metallic, rough.emit.r), vec3(0.25, 0.5, 1))
  shows(house():with { material = material.light(BLUE) }:with { Wall = { emit = RED } }, BLUE, RED, BLUE)
  shows(house():translate { 2, 0, 0 }:with { Door = { emit = BLUE } }, NONE, BLUE, GREEN)
  shows(house(), RED, GREEN, RED)
end)

t.test("without", function()
  shows(house():without("Door", "Plaster"), NONE, NONE, RED)
  t.equal(names(house():without { "Paint" }), "Wall:Plaster")
  t.equal(house():without("Paint", "Wall"):bounds(), nil)
end)

t.test("a wrong name is an error that lists the right ones", function()
  local shape = house()
  t.raises('"Plastr" (did you mean "Plaster"?): it has "Door", "Paint", "Wall", "Plaster", "Sign"',
    shape.with, shape, { Plastr = {} })
  t.raises('no part or material "Roof"', shape.without, shape, "Roof")
  t.raises("'Door' must be a material or a table", shape.with, shape, { Door = "#ff0000" })
  t.raises("did you mean 'color'?", shape.with, shape, { Door = { colr = 1 } })
  t.raises('no animation "Shut": it has "Open"', house, { animation = "Shut" })
  t.raises("'variant' must be", house, { variant = 3 })
  t.raises("not a model", shape.parts, sphere(vec3.zero, 1))
end)

t.test("poses and variants, which keep other changes", function()
  t.equal(house():animations()[1].name .. house():animations()[1].duration, "Open2.0")
  t.equal(table.concat(house():variants(), " "), "Day Night")
  shows(house { variant = "Night" }, BLUE, GREEN, BLUE)
  shows(house { variant = 1 }, RED, GREEN, RED)
  t.near(select(2, house { animation = "Open", time = 0.5 }:bounds()).y, 2)
  t.near(select(2, house { time = 1 }:bounds()).y, 3)
  local open = house():with { Wall = { emit = RED } }:pose { animation = "Open", time = 2, variant = "Night" }
  shows(open, NONE, RED, BLUE)
  t.equal(open:parts()[3].material_name, "Dusk")
  shows(open:without("Sign"):pose { animation = false }, BLUE, RED, NONE)
end)

t.test("a pose needs no file", function()
  local shape = files.load("puppet.glb", gltf.glb(samples.puppet))
  os.remove(t.folder .. "/puppet.glb")
  -- Half of each vertex turns by 180 degrees, which cancels the other half.
  local low, high = shape:pose(1, 1):parts()[1].shape:bounds()
  t.near(high and high - low or vec3.zero, vec3.zero, 1e-6)
  t.near(select(2, shape:parts()[1].shape:bounds()), { 1, 1.5, 0 }, 1e-6)
end)

t.test("cameras and lights are posed and placed with the model", function()
  local shape = house { animation = 1, time = 1 }:translate { 0, 0, 1 }
  local view = shape:cameras()[1]
  t.near(view.lookfrom, { -2, 2, 6 })
  t.near((view.lookat - view.lookfrom):unit(), vec3.forward)
  t.near(view.vfov, math.deg(0.5))
  local wall = plane(vec3(0, 0, 1), vec3.backward, material.lambertian(1))
  local picture = render {
    world = { wall, shape:lights() }, camera = view, background = 0, width = 65, height = 65, samples = 1,
    antialias = false, output = false,
  }
  t.near(picture:get(33, 33), color(8 / 4 / math.pi), 0.01)
  t.equal(picture:get(1, 1), NONE)
end)

t.test("a turntable plays an animation once, and keeps it in view", function()
  t.write("house.glb", gltf.glb(samples.house))
  t.succeeds([[-e 'turntable { model("house.glb"):without("Wall", "Sign"), animation = "Open", turns = 0, elevation = 0,
    frames = 4, background = 0, width = 16, height = 32, samples = 1, output = "f####.png" }']])
  local last = math.huge
  for frame = 1, 4 do
    local picture, row = image.load(("%s/f%04d.png"):format(t.folder, frame)), 1
    while picture:get(8, row).r < 0.5 do row = row + 1 end
    assert(row > 1 and row < last)
    last = row
  end
  t.raises("must be one model", turntable, { sphere(vec3.zero, 1), animation = 1 })
end)

t.test("an OBJ's parts are its objects, or else its groups", function()
  t.write("a.mtl", "newmtl red\nKd 1 0 0\n")
  local function obj(keyword)
    return "mtllib a.mtl\n" .. files.obj(nil, {})
      .. ("usemtl red\n%s left side\nf 1 2 3\ng lid\n%s right\nf 1 3 4\nusemtl None\nf 1 4 5\n"):format(keyword,
        keyword)
  end
  for _, keyword in ipairs { "o", "g" } do
    t.equal(names(files.load("a.obj", obj(keyword))), "left side:red right:red right:None")
  end
  t.equal(names(files.load("a.stl", files.stl(true))), ":")
end)

-- A triangle that slides 10 along x in 2 seconds. A second has 46186158000 ticks.
local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "TimeMode", "enum", "", "",11
  }
}
Objects:  {
  Geometry: 10, "Geometry::shape", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,1,0,0,0,1,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 20, "Model::Sled", "Mesh" {
    Version: 232
  }
  AnimationStack: 30, "AnimStack::Slide", "" {
  }
  AnimationLayer: 40, "AnimLayer::Base", "" {
  }
  AnimationCurveNode: 50, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 60, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,92372316000
    }
    KeyValueFloat: *2 {
      a: 0,10
    }
  }
}
Connections:  {
  C: "OO",20,0
  C: "OO",10,20
  C: "OO",40,30
  C: "OO",50,40
  C: "OP",50,20, "Lcl Translation"
  C: "OP",60,50, "d|X"
}
]]

t.test("an FBX has names and animations", function()
  local sled = files.load("a.fbx", FBX)
  t.equal(sled:parts()[1].name .. " " .. sled:animations()[1].name, "Sled Slide")
  t.near(sled:animations()[1].duration, 2, 1e-4)
  local unit = select(2, sled:bounds()).x
  t.near(sled:pose("Slide", 0.5):bounds().x / unit, 2.5, 1e-3)
end)

t.finish()
