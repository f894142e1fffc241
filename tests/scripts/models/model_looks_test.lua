-- The materials and textures of models, against the same made by a script.
local files = require "model_files"
local t = require "harness"
local load, look_alike = files.load, files.look_alike

local CORNERS, FACES = { { -1, -0.6, 0 }, { 1, -0.6, 0 }, { 1, 1.4, 0 }, { -1, 1.4, 0 } }, { { 1, 2, 3 }, { 1, 3, 4 } }
local FROM_TOP = { { 0.2, 0.8 }, { 0.8, 0.8 }, { 0.8, 0.2 }, { 0.2, 0.2 } } -- as glTF counts v
local UVS = { { 0.2, 0.2 }, { 0.8, 0.2 }, { 0.8, 0.8 }, { 0.2, 0.8 } }
local OBJ = files.obj(CORNERS, {}) .. "vt .2 .2\nvt .8 .2\nvt .8 .8\nvt .2 .8\n"
  .. "usemtl my paint\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4\n"

local function card(fields, uvs)
  return mesh { vertices = CORNERS, faces = FACES, uvs = uvs or UVS, material = material.principled(fields) }
end

local function glb_card(spec)
  spec.POSITION, spec.faces, spec.TEXCOORD_0 = CORNERS, FACES, spec.TEXCOORD_0 or FROM_TOP
  return load("a.glb", files.glb(spec))
end

local function obj_card(statements)
  t.write("a.mtl", "newmtl other\nKd 0 0 1\nnewmtl my paint\n" .. statements:gsub("; ", "\n"))
  return load("a.obj", "mtllib a.mtl\n" .. OBJ)
end

-- Writes a PNG, and returns its texture and its bytes. `pixel` gives what is stored, without a curve.
local function png(name, pixel)
  local picture = image(4, 4)
  for i = 0, 15 do picture:set(i % 4 + 1, i // 4 + 1, pixel(i % 4 / 3, i // 4 / 3)) end
  picture:save(t.folder .. "/" .. name, { gamma = 1 })
  return texture.image(t.folder .. "/" .. name), t.read(name)
end

local function colors(x, y) return color(x, y, x * y) end
local function tilts(x, y) return color(0.3 + 0.4 * x, 0.3 + 0.4 * y, 0.95) end
local function holes(x, y) return color(1), x < 0.5 and y or 1 end
local function plastic(more)
  more.metallicFactor, more.roughnessFactor = 0, 0.5
  return more
end

t.test("a PLY's header may name its texture", function()
  local painted = card { color = png("a.png", colors), roughness = 1 }
  for _, format in ipairs { "ascii", "binary_little_endian" } do
    local function element(layout, ...)
      return format == "ascii" and table.concat({ ... }, " ") .. "\n" or string.pack("<" .. layout, ...)
    end
    local ply = ("ply\nformat %s 1.0\nelement vertex 4\n"):format(format)
      .. ("xyzst"):gsub(".", "property float %0\n")
      .. "comment TextureFile a.png\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
    for i, at in ipairs(CORNERS) do ply = ply .. element("fffff", at[1], at[2], at[3], table.unpack(UVS[i])) end
    ply = ply .. element("Bi4i4i4", 3, 0, 1, 2) .. element("Bi4i4i4", 3, 0, 2, 3)
    look_alike(load("a.ply", ply), painted, format)
  end
end)

t.test("a glTF's factors and extensions", function()
  local extensions = {
    KHR_materials_emissive_strength = { emissiveStrength = 4 }, KHR_materials_ior = { ior = 1.8 },
    KHR_materials_transmission = { transmissionFactor = 0.5 },
    KHR_materials_clearcoat = { clearcoatFactor = 0.75, clearcoatRoughnessFactor = 0.25 },
  }
  local pbr = { baseColorFactor = { 0.5, 0.25, 1, 0.1 }, metallicFactor = 0.25, roughnessFactor = 0.375 }
  local own, used = { pbrMetallicRoughness = pbr, emissiveFactor = { 0.125, 0, 0 }, extensions = extensions }, {}
  for name in pairs(extensions) do used[#used + 1] = name end
  look_alike(glb_card { material = own, more = { extensionsUsed = used } },
    card {
      color = { 0.5, 0.25, 1 }, metallic = 0.25, roughness = 0.375, emit = { 0.5, 0, 0 }, ior = 1.8,
      transmission = 0.5, thin = true, coat = 0.75, coat_roughness = 0.25,
    })
end)

t.test("a glTF's glass is thin unless it has a volume, or is a closed mesh from Blender", function()
  local function check(faces, generator, thickness, thin)
    local extensions = {
      KHR_materials_transmission = { transmissionFactor = 1 }, KHR_materials_volume = { thicknessFactor = thickness },
    }
    local own = { pbrMetallicRoughness = { metallicFactor = 0, roughnessFactor = 0 }, extensions = extensions }
    local more = { extensionsUsed = { "KHR_materials_transmission", "KHR_materials_volume" } }
    local got = load("a.glb", files.glb { faces = faces, material = own, generator = generator, more = more })
    local function scripted(is_thin)
      local glass = material.principled { color = 1, roughness = 0, transmission = 1, thin = is_thin }
      return mesh { vertices = files.VERTICES, faces = faces, material = glass }
    end
    look_alike(got, scripted(thin))
    assert(t.difference(files.picture(got), files.picture(scripted(not thin))) > 1e-3)
  end
  check(files.FACES, "other", 0, true)
  check(files.FACES, "other", 1, false)
  check(files.FACES, "Khronos glTF Blender I/O", 0, false)
  check({ table.unpack(files.FACES, 1, 4) }, "Khronos glTF Blender I/O", 0, true)
end)

t.test("a glTF's vertices may be whole numbers, wherever its buffer is", function()
  local paint, bytes = png("a.png", colors)
  local spec = {
    POSITION = { { -500, -300, 0 }, { 500, -300, 0 }, { 500, 700, 0 }, { -500, 700, 0 } }, faces = FACES,
    NORMAL = { { 0, 0, 127 }, { 0, 0, 127 }, { 0, 0, 127 }, { 0, 0, 127 } },
    TEXCOORD_0 = { { 51, 204 }, { 204, 204 }, { 204, 51 }, { 51, 51 } },
    whole = {
      POSITION = { component = 5122, layout = "hhhxx" },
      NORMAL = { component = 5120, layout = "bbbx", normalized = true },
      TEXCOORD_0 = { component = 5121, layout = "BBxx", normalized = true },
    },
    material = { pbrMetallicRoughness = plastic { baseColorTexture = { index = 0 } } }, images = { bytes },
    nodes = { { mesh = 0, scale = { 0.002, 0.002, 0.002 } } },
    more = { extensionsUsed = { "KHR_mesh_quantization" }, extensionsRequired = { "KHR_mesh_quantization" } },
  }
  look_alike(load("a.glb", files.glb(spec)), card { color = paint })
  local _, buffer = files.gltf(spec)
  t.write("a.bin", buffer)
  for _, uri in ipairs { "data:application/octet-stream;base64," .. t.shell("base64 -w0 a.bin").out, "a.bin" } do
    spec.uri = uri
    look_alike(load("a.gltf", (files.gltf(spec))), card { color = paint })
  end
  t.write("a.bin", buffer:sub(1, 20))
  t.contains(select(2, pcall(model, t.folder .. "/a.gltf")), "its buffer 'a.bin' is cut short")
end)

t.test("a glTF's morph target moves it by its weight at rest", function()
  local moves = { { 0, 2, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } }
  for _, weight in ipairs { 0, 0.25, 1 } do
    local _, high = load("a.glb", files.glb { moves = moves, weight = weight }):bounds()
    t.near(high.y, 1 + 2 * weight, 1e-6)
  end
end)

t.test("a glTF's images are embedded, in a URI or beside it", function()
  local paint, bytes = png("My Paint.png", colors)
  local own = { pbrMetallicRoughness = plastic { baseColorTexture = { index = 0 } } }
  for _, source in ipairs { bytes, "data:image/png;base64," .. t.shell("base64 -w0 My*").out, "My%20Paint.png" } do
    look_alike(glb_card { material = own, images = { source } }, card { color = paint })
  end
end)

t.test("a glTF's roughness is in green and its metallic in blue, beside maps of normals and light", function()
  local paint, packed = png("a.png", colors)
  local normal, tilted = png("n.png", tilts)
  local own = {
    pbrMetallicRoughness = { metallicRoughnessTexture = { index = 0 } }, normalTexture = { index = 1 },
    emissiveTexture = { index = 0 }, emissiveFactor = { 1, 1, 1 },
  }
  local roughness = png("r.png", function(_, y) return color(y) end)
  local metallic = png("m.png", function(x, y) return color(x * y) end)
  look_alike(glb_card { material = own, images = { packed, tilted } },
    card { color = 1, roughness = roughness, metallic = metallic, normal = normal, emit = paint })
end)

t.test("a glTF's alpha is ignored, blended or cut off", function()
  local alpha, bytes = png("a.png", holes)
  local function with(mode, factor)
    local pbr = plastic(factor and { baseColorFactor = { 1, 1, 1, factor } } or { baseColorTexture = { index = 0 } })
    local own = { pbrMetallicRoughness = pbr, alphaMode = mode, alphaCutoff = 0.25 }
    return glb_card { material = own, images = { bytes } }
  end
  look_alike(with("OPAQUE"), card { color = 1 })
  look_alike(with("BLEND"), card { color = 1, alpha = alpha })
  local cut = png("b.png", function(x, y) return color(1), x < 0.5 and y < 0.25 and 0 or 1 end)
  assert(t.difference(files.picture(with("MASK")), files.picture(card { color = 1, alpha = cut }))
    < t.difference(files.picture(with("MASK")), files.picture(with("BLEND"))))
  look_alike(with("MASK", 0.3), card { color = 1 })
  look_alike(with("MASK", 0.2), {})
end)

t.test("a glTF's vertex colours tint its base colour, and not its light", function()
  local tint = { 1, 0.5, 0.25 }
  local own = { pbrMetallicRoughness = plastic {}, emissiveFactor = { 0.5, 0.5, 0.5 } }
  look_alike(glb_card { material = own, COLOR_0 = { tint, tint, tint, tint } }, card { color = tint, emit = 0.5 })
end)

t.test("a glTF's texture has a transform, and a set of coordinates", function()
  local paint, bytes = png("a.png", colors)
  local moved, c, s = {}, math.cos(0.3), math.sin(0.3)
  for i, uv in ipairs(FROM_TOP) do
    local u, v = 0.5 * uv[1], 0.75 * uv[2]
    moved[i] = { 0.125 + c * u + s * v, 1 - (0.25 - s * u + c * v) }
  end
  local transform = { offset = { 0.125, 0.25 }, scale = { 0.5, 0.75 }, rotation = 0.3, texCoord = 1 }
  local map = { index = 0, extensions = { KHR_texture_transform = transform } }
  look_alike(glb_card {
    material = { pbrMetallicRoughness = plastic { baseColorTexture = map } }, images = { bytes },
    TEXCOORD_0 = UVS, TEXCOORD_1 = FROM_TOP, more = { extensionsUsed = { "KHR_texture_transform" } },
  }, card({ color = paint }, moved))
end)

t.test("a glTF's sampler says what lies beyond an image's edge", function()
  local paint, bytes = png("a.png", colors)
  local own = { pbrMetallicRoughness = plastic { baseColorTexture = { index = 0 } } }
  local beyond = {}
  for i, uv in ipairs(FROM_TOP) do beyond[i] = { 1 + uv[1], uv[2] } end
  local REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
  for mode, u in pairs { [REPEAT] = { 0.2, 0.8 }, [CLAMP] = { 0.99, 0.99 }, [MIRROR] = { 0.8, 0.2 } } do
    look_alike(glb_card { material = own, images = { bytes }, sampler = { wrapS = mode }, TEXCOORD_0 = beyond },
      card({ color = paint }, { { u[1], 0.2 }, { u[2], 0.2 }, { u[2], 0.8 }, { u[1], 0.8 } }), mode)
  end
end)

t.test("an MTL's grey bump map is heights", function()
  png("ramp.png", function(x) return color(x) end)
  local height = 100 * 0.002 * math.sqrt(8) -- of white, on a card whose diagonal is that root
  local function ramp(_, _, u) return height * (4 * u - 0.5) / 3 end
  look_alike(obj_card("Pr .5; Kd .5; bump -bm 100 -s .5 .5 -o .25 .25 ramp.png"),
    card({ color = 0.5, bump = ramp }, { { 0.35, 0.35 }, { 0.65, 0.35 }, { 0.65, 0.65 }, { 0.35, 0.65 } }))
end)

t.test("an MTL's values", function()
  local red = color(0.75, 0.25, 0.25)
  for statements, fields in pairs {
    ["Ns 250; Ks .5 .5 .5; Ke 0 .5 0; Ni 1; illum 2"] = { color = red, roughness = 0.5, emit = { 0, 0.5, 0 } },
    ["Ns 250; Ka .5 .5 .5; illum 3"] = { color = red, metallic = 0.5 },
    ["Ks 0 0 0; d .5; Tr 1"] = { color = red, roughness = 1, ior = 1, alpha = 0.5 },
    ["Tr .25; Ns 0; illum 4; Tf 1 1 1"] = { color = red, roughness = 1, alpha = 0.75 },
    ["Pr .25; Pm .75"] = { color = red, roughness = 0.25, metallic = 0.75 },
    ["Pr .5; Pc 1; Pcr .5"] = { color = red, coat = 1, coat_roughness = 0.5 },
    ["Ks .875; illum 5"] = { color = 0.875, metallic = 1, roughness = 0 },
    ["Ni 1.25; Tf .5 1 1; illum 7"] = { color = { 0.5, 1, 1 }, transmission = 1, ior = 1.25, roughness = 0 },
  } do
    look_alike(obj_card("Kd .75 .25 .25; " .. statements), card(fields), statements)
  end
end)

t.test("an MTL's maps, and their options", function()
  local paint, normal, alpha = png("a.png", colors), png("n.png", tilts), png("d.png", holes)
  look_alike(
    obj_card("Kd 0 0 0; map_Kd a.png; map_Ns a.png; map_refl n.png; map_Ke a.png; map_d d.png; map_Bump -bm 1 n.png"),
    card { color = paint, roughness = paint, metallic = normal, emit = paint, alpha = alpha, normal = normal })
  local moved = {}
  for i, uv in ipairs(UVS) do moved[i] = { 0.5 * uv[1] + 0.25, uv[2] } end
  look_alike(obj_card("Pr .5; map_Kd -blendu on -s .5 1 1 -o .25 a.png"), card({ color = paint }, moved))
end)

t.test("files are found however their names are written", function()
  local expected = card { color = png("Maps/my wood.png", colors) }
  for _, name in ipairs {
    "Maps/my wood.png", ".\\maps\\MY WOOD.PNG", "Maps/my%20wood.png", '"Maps\\\\my wood.png"',
    "C:\\Users\\me\\chair\\Maps\\my wood.png", "/gone/chair/Maps/my wood.png", t.folder .. "/Maps/my wood.png",
  } do
    t.write("lib/My Things.mtl", ("\xEF\xBB\xBFnewmtl my paint \r\n\tPr .5 \r\n\tmap_Kd %s \r\n"):format(name))
    look_alike(load("a.obj", "mtllib LIB\\my things.MTL \r\n" .. OBJ:gsub("\n", " \r\n")), expected, name)
  end
end)

t.test("what is missing or unreadable is named, and done without", function()
  local function said(words) return t.succeeds(("-q -e 'model(\"a.obj\"%s)'"):format(words or "")).err end
  t.write("a.obj", "mtllib gone.mtl\n" .. OBJ)
  t.equal(said(), "rtlua: warning: in 'a.obj', the material library 'gone.mtl' is missing\n")
  t.equal(said(", material.normal()"), "")
  t.write("gone.mtl", "newmtl other\n")
  t.contains(said(), "the material 'my paint' is in no library")
  t.write("gone.mtl", "newmtl my paint\nmap_Kd wood.png\n")
  t.contains(said(), "the texture 'wood.png' is missing")
  t.write("wood.png", "not a picture")
  t.contains(said(), "cannot read 'wood.png'")
  look_alike(obj_card("Pr .5; Kd .5 0 0; map_Kd gone.png; Ke 1 1 1; map_Ke gone.png"), card { color = { 0.5, 0, 0 } })
end)

t.finish()
