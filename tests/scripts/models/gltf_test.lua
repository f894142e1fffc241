-- glTF's geometry, motion and extensions, against what its specification says.
local files, gltf = require "model_files", require "gltf_files"
local t = require "harness"
local samples = require "gltf_samples"(gltf)
local data, times, square, look_alike = gltf.data, gltf.times, gltf.square, files.look_alike

local function load(document, options) return files.load("a.glb", gltf.glb(document), options) end

local function one(primitive, document, options)
  document = document or {}
  document.meshes = { { primitives = { primitive } } }
  return load(document, options)
end

local function top(shape) return (select(2, shape:bounds())) end

-- The square, in 8 by 8 pixels.
local function shot(world, background, from)
  local view = camera { lookfrom = vec3(0, 0, from or 5), lookat = vec3.zero, ortho = 2 }
  return render {
    world = world, camera = view, background = background, width = 8, height = 8, samples = 256,
    passes = { "normal" }, output = false,
  }
end

-- A row of pixels, each with an alpha after its colour, as they are stored.
local function textured(document, ...)
  document.images, document.textures, document.samplers = {}, {}, { { magFilter = 9728 } }
  for i, pixels in ipairs { ... } do
    local picture = image(#pixels, 1)
    for x, pixel in ipairs(pixels) do picture:set(x, 1, color(table.unpack(pixel, 1, 3)), pixel[4] or 1) end
    picture:save(t.folder .. "/a.png", { gamma = 1, bits = 16 })
    document.images[i] = { bufferView = gltf.view(t.read("a.png")) }
    document.textures[i] = { source = i - 1, sampler = 0 }
  end
  return document
end

local function material_of(fields, ...)
  return one(square { material = 0 }, textured({ materials = { fields } }, ...)):parts()[1].material
end

local function extended(name, fields, ...)
  local pbr = { metallicFactor = 0 }
  return material_of({ pbrMetallicRoughness = pbr, extensions = { ["KHR_materials_" .. name] = fields } }, ...)
end

local BLACK = { baseColorFactor = { 0, 0, 0, 1 } }
local WHITE = { extensions = { KHR_materials_unlit = {} } }

t.test("accessors of every component type, normalized or not", function()
  for layout, most in pairs { b = 127, B = 255, h = 32767, H = 65535 } do
    local least = layout:find("%l") and -most - 1 or 0
    local corners = { { least, 0, 0 }, { most, 0, 0 }, { most, 5, 0 }, { 0, 5, 0 } }
    local low, high = one(square { POSITION = data(corners, layout) }):bounds()
    t.equal(vec3(low.x, high.x, high.y), vec3(least, most, 5))
    low, high = one(square { POSITION = data(corners, layout, true) }):bounds()
    t.near(vec3(low.x, high.x, high.y), { math.max(least, -1), 1, 5 / most }, 1e-7)
  end
end)

t.test("a sparse accessor replaces elements of an interleaved one", function()
  local bytes = files.each({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } },
    function(x, y) return string.pack("<fffff", 99, x, y, 0, 99) end)
  local points = gltf.accessor {
    bufferView = gltf.view(bytes, { byteStride = 20 }), byteOffset = 4, componentType = 5126, type = "VEC3", count = 4,
    sparse = {
      count = 1, indices = { bufferView = gltf.view("\3\0"), componentType = 5123 },
      values = { bufferView = gltf.view(string.pack("<fff", -1, 4, 0)) },
    },
  }
  t.equal(top(one(square { POSITION = points })), vec3(1, 4, 0))
end)

t.test("strips and fans keep their fronts", function()
  for mode, order in pairs { [5] = { 0, 1, 3, 2 }, [6] = { 0, 1, 2, 3 } } do
    local shape = one(square { mode = mode, indices = data(order, "H") })
    for _, at in ipairs { { 0.8, 0 }, { -0.8, 0 }, { 0, 0.8 }, { 0, -0.8 } } do
      t.equal(shape:hit(ray(vec3(at[1], at[2], 1), vec3.forward)).front_face, true)
    end
  end
end)

t.test("Draco and meshopt", function()
  local pyramid = mesh { vertices = files.VERTICES, faces = files.FACES }
  for _, name in ipairs { "draco", "meshopt" } do look_alike(load(samples[name]), pyramid, name) end
end)

t.test("instances, scenes, visibility and nulls", function()
  local attributes = {
    TRANSLATION = data { { 5, 0, 0 }, { 0, 7, 0 } }, SCALE = data { { 1, 1, 1 }, { 2, 1, 1 } },
    ROTATION = data({ { 0, 0, 0, 32767 }, { 0, 0, 23170, 23170 } }, "h", true),
  }
  local nodes = {
    { mesh = 0, translation = { 1, gltf.NULL, 0 },
      extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } } },
    { children = { 2 }, extensions = { KHR_node_visibility = { visible = false } } },
    { mesh = 0, translation = { 50, 0, 0 } }, { mesh = 0, translation = { 60, 0, 0 } },
  }
  local scenes = { { nodes = { 3 } }, { nodes = { 0, 1 } } }
  t.near(top(one(square(), { nodes = nodes, scenes = scenes, scene = 1 })), { 7, 9, 0 }, 1e-6)
end)

t.test("a skin may be used twice, and have eight weights as bytes", function()
  local none = data(times(4, { 0, 0, 0, 0 }), "B")
  local primitive = square {
    JOINTS_0 = none, JOINTS_1 = data(times(4, { 0, 0, 1, 0 }), "H"),
    WEIGHTS_0 = data(times(4, { 51, 0, 0, 0 }), "B", true), WEIGHTS_1 = data(times(4, { 0, 0, 204, 0 }), "B", true),
  }
  local nodes = {
    { mesh = 0, skin = 0, translation = { 99, 0, 0 } }, { mesh = 0, skin = 1 },
    { translation = { 10, 0, 0 } }, { translation = { 0, 10, 0 } },
  }
  local parts = one(primitive, { nodes = nodes, skins = { { joints = { 2, 3 } }, { joints = { 3, 2 } } } }):parts()
  t.near(top(parts[1].shape), { 3, 9, 0 }, 1e-5)
  t.near(top(parts[2].shape), { 9, 3, 0 }, 1e-5)
end)

local function animated(path, interpolation, values, primitive)
  local sampler = { input = data { 1, 3 }, output = data(values), interpolation = interpolation }
  local animation = { samplers = { sampler }, channels = { { sampler = 0, target = { node = 0, path = path } } } }
  return one(primitive or square(), { animations = { animation } })
end

t.test("the three interpolations, which stand still beyond their keys", function()
  local keys, zero = { { 0, 0, 2 }, { 0, 0, 6 } }, { 0, 0, 0 }
  local function depths(shape)
    return vec3(top(shape:pose(1, 0)).z, top(shape:pose(1, 1.5)).z, top(shape:pose(1, 9)).z)
  end
  t.near(depths(animated("translation", "LINEAR", keys)), { 2, 3, 6 }, 1e-6)
  t.near(depths(animated("translation", "STEP", keys)), { 2, 2, 6 }, 1e-6)
  -- Hermite's four weights at a quarter are 27/32, 9/64, 5/32 and -3/64, and the slopes are for 2 seconds.
  local cubic = { zero, keys[1], { 0, 0, 1 }, { 0, 0, 4 }, keys[2], zero }
  local between = 2 * 27 / 32 + 2 * 9 / 64 + 6 * 5 / 32 - 8 * 3 / 64
  t.near(depths(animated("translation", "CUBICSPLINE", cubic)), { 2, between, 6 }, 1e-6)
end)

t.test("a rotation goes the short way, at an even speed", function()
  local sixty = math.rad(60)
  local shape = animated("rotation", "LINEAR", { { 0, 0, 0, 1 }, { 0, -math.sin(sixty), 0, -math.cos(sixty) } })
  t.near(shape:pose(1, 1.5):hit(ray(vec3(0, 0, 5), vec3.forward)).normal, { 0.5, 0, math.sqrt(0.75) }, 1e-5)
end)

t.test("a part may grow from nothing, and shrink to it", function()
  local shape = animated("scale", "LINEAR", { { 0, 0, 0 }, { 4, 4, 4 } })
  t.equal(shape:pose(1, 0):bounds(), nil)
  t.near(top(shape:pose(1, 2)), { 2, 2, 0 }, 1e-6)
end)

t.test("morph weights are a node's, or an animation's", function()
  local function target(x, z) return { POSITION = data(times(4, { x, 0, z })) } end
  local primitive = square { targets = { target(0, 4), target(10, 0) } }
  t.near(top(one(primitive, { nodes = { { mesh = 0, weights = { 0.25, 1 } } } })), { 11, 1, 1 }, 1e-6)
  t.near(top(animated("weights", "LINEAR", { 0, 1, 1, 0 }, primitive):pose(1, 1.5)), { 8.5, 1, 1 }, 1e-6)
end)

local function sparse(count, vertex, by)
  local changes = {
    count = 1, indices = { bufferView = gltf.view(string.pack("<I4", vertex)), componentType = 5125 },
    values = { bufferView = gltf.view(string.pack("<fff", table.unpack(by))) },
  }
  return gltf.accessor { componentType = 5126, type = "VEC3", count = count, sparse = changes }
end

t.test("sparse morph targets take no room for the vertices that they leave alone", function()
  local count, targets, weights = 1000000, {}, times(2 * 400, 0) -- 4.8 GB, if they were spread
  for i = 1, 400 do targets[i] = { POSITION = sparse(count, 7, { 0, 0, i }) } end
  weights[400 + 300] = 1
  local primitive = {
    attributes = { POSITION = sparse(count, count - 1, { 1, 1, 0 }) }, indices = data({ count - 1, 7, 0 }, "I4"),
    targets = targets,
  }
  t.near(top(animated("weights", "LINEAR", weights, primitive):pose(1, 2)), { 1, 1, 150 }, 1e-4)
end)

t.test("vertices in one place are welded only if they move alike", function()
  local corners = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }
  table.move(corners, 1, 3, 4)
  local targets = { { POSITION = sparse(6, 4, { 0, 0, 3 }) }, { POSITION = data(times(6, { 2, 0, 0 })) } }
  local primitive = { attributes = { POSITION = data(corners) }, targets = targets }
  local low, high = one(primitive, { nodes = { { mesh = 0, weights = { 1, 1 } } } }):bounds()
  t.equal(low, vec3(2, 0, 0))
  t.equal(high, vec3(3, 1, 3))
end)

t.test("the camera sees through the back of a single-sided face, and light does not", function()
  local single = one(square { material = 0 }, { materials = { WHITE } })
  for _, shape in ipairs { single, single:scale { -1, 1, 1 }, single:with { [""] = { color = 1 } } } do
    t.near(shot(shape, 0):get(4, 4), color(1))
    t.near(shot(shape, 0, -5):get(4, 4), color(0))
  end
  local double = { doubleSided = true, extensions = WHITE.extensions }
  t.near(shot(one(square { material = 0 }, { materials = { double } }), 0, -5):get(4, 4), color(1))
  local floor = plane(vec3(0, 0, 1), vec3.forward, material.lambertian(1))
  local sun, black = light.sun(vec3.forward, math.pi, 0), single:with { [""] = { color = 0 } }
  t.near(shot({ floor, sun }, 0, -5):get(4, 4), color(1), 1e-3)
  t.near(shot({ black, floor, sun }, 0, -5):get(4, 4), color(0))
  assert(single:hit(ray(vec3(0, 0, -1), vec3.backward)))
  local both = square { material = 0, indices = data({ 0, 2, 1, 0, 3, 2, 0, 1, 2, 0, 2, 3 }, "B") }
  for _, from in ipairs { 5, -5 } do t.near(shot(one(both, { materials = { WHITE } }), 0, from):get(3, 4), color(1)) end
end)

t.test("maps may be on different sets of uvs", function()
  local own = {
    pbrMetallicRoughness = { baseColorTexture = { index = 0 } },
    emissiveFactor = { 1, 1, 1 }, emissiveTexture = { index = 1, texCoord = 2 },
  }
  local mirrored = data { { 1, 1 }, { 0, 1 }, { 0, 0 }, { 1, 0 } }
  local document = textured({ materials = { own } }, { { 0, 0, 0 }, { 0, 1, 0 } }, { { 0, 0, 0 }, { 1, 0, 0 } })
  local picture = shot(one(square { material = 0, TEXCOORD_2 = mirrored }, document), 1)
  t.near(picture:get(2, 4), { 1, 0, 0 }, 0.05)
  t.near(picture:get(7, 4), { 0, 1, 0 }, 0.05)
end)

t.test("a normal map follows the file's tangents, in a mirror image too", function()
  for _, case in ipairs { { w = 1, x = 1 }, { w = -1, x = 1 }, { w = 1, x = -1 } } do
    local primitive = square {
      material = 0, NORMAL = data(times(4, { 0, 0, 1 })), TANGENT = data(times(4, { 0, 1, 0, case.w })),
    }
    local document =
      { materials = { { normalTexture = { index = 0 } } }, nodes = { { mesh = 0, scale = { case.x, 1, 1 } } } }
    local picture = shot(one(primitive, textured(document, { { 0.74, 0.68, 0.9 } })), 1)
    t.near(picture:pass("normal"):get(4, 4), { -0.36 * case.w * case.x, 0.48, 0.8 }, 0.01)
  end
end)

t.test("the alpha of vertices is ignored, blended or cut off", function()
  local clear, solid = { 1, 1, 1, 0 }, { 1, 1, 1, 1 }
  local function seen(mode)
    local own = { alphaMode = mode, alphaCutoff = 0.25, extensions = WHITE.extensions,
      pbrMetallicRoughness = { baseColorFactor = { 1, 1, 1, 0.5 } } }
    local picture =
      shot(one(square { material = 0, COLOR_0 = data { clear, solid, solid, clear } }, { materials = { own } }), 0)
    return vec3(picture:get(2, 4).r, picture:get(4, 4).r, picture:get(7, 4).r)
  end
  t.near(seen("OPAQUE"), { 1, 1, 1 }, 1e-4)
  t.near(seen("BLEND"), vec3(1.5, 3.5, 6.5) / 16, 0.03)
  t.near(seen("MASK"), { 0, 0, 1 }, 1e-4)
end)

t.test("each extension's factors and channels", function()
  local map, pixel = { index = 0 }, { { 0.5, 1, 0.25, 0.75 } }
  local function at(paint) return paint(0.5, 0.5) end
  local sheen = extended("sheen",
    { sheenColorFactor = { 1, 0.5, 0 }, sheenRoughnessFactor = 0.8, sheenRoughnessTexture = map }, pixel)
  t.near(sheen.sheen, { 1, 0.5, 0 })
  t.near(at(sheen.sheen_roughness), color(0.6), 1e-3)
  t.near(at(extended("specular", { specularTexture = map }, pixel).specular), color(0.75), 1e-3)
  t.near(at(extended("clearcoat", { clearcoatRoughnessFactor = 0.5, clearcoatRoughnessTexture = map },
    pixel).coat_roughness),
    color(0.5), 1e-3)
  t.equal(extended("iridescence", { iridescenceThicknessMaximum = 700 }).iridescence_thickness, 700)
  local film = extended("iridescence", { iridescenceIor = 2, iridescenceThicknessTexture = map }, { { 1, 0, 1 } })
  t.near(at(film.iridescence_thickness), color(100), 1e-3)
  t.equal(film.iridescence_ior, 2)
  t.near(extended("anisotropy", { anisotropyRotation = math.pi / 6 }).anisotropy_angle, 30)
  local brushed = extended("anisotropy", { anisotropyRotation = math.pi / 6, anisotropyTexture = map }, pixel)
  t.near(at(brushed.anisotropy_angle), color(120), 0.01)
  t.equal(extended("diffuse_transmission", { diffuseTransmissionFactor = 0.5 }).translucency, 0.5)
  local glass = material_of { extensions = {
    KHR_materials_transmission = { transmissionFactor = 1 }, KHR_materials_dispersion = { dispersion = 0.5 },
    KHR_materials_volume = { thicknessFactor = 1, attenuationDistance = 3, attenuationColor = { 1, 0.5, 0.25 } },
  } }
  t.equal(vec3(glass.dispersion, glass.absorb_distance, glass.absorb.b), vec3(0.5, 3, 0.25))
end)

t.test("light comes through a leaf in its own colour", function()
  local leaf = { pbrMetallicRoughness = { baseColorFactor = { 1, 0, 0, 1 }, metallicFactor = 0 }, extensions = {
    KHR_materials_diffuse_transmission =
      { diffuseTransmissionFactor = 0.5, diffuseTransmissionColorFactor = { 0, 1, 0 } },
    KHR_materials_specular = { specularFactor = 0 },
  } }
  local shape = one(square { material = 0 }, { materials = { leaf } })
  t.near(shot(shape, function(d) return d.z < 0 and 1 or 0 end):get(4, 4), { 0, 0.5, 0 }, 0.05)
end)

t.test("specular-glossiness, and its conversions, reflect their specular colour head on", function()
  local gold, pbr = { 1, 0.75, 0.3 },
    { baseColorFactor = BLACK.baseColorFactor, metallicFactor = 0, roughnessFactor = 0 }
  for _, extensions in ipairs {
    { KHR_materials_pbrSpecularGlossiness = { diffuseFactor = BLACK.baseColorFactor, specularFactor = gold } },
    { KHR_materials_ior = { ior = 0 }, KHR_materials_specular = { specularColorFactor = gold } },
    { KHR_materials_ior = { ior = 1000 }, KHR_materials_specular = { specularColorFactor = gold } },
  } do
    local own = { pbrMetallicRoughness = pbr, extensions = extensions }
    t.near(shot(one(square { material = 0 }, { materials = { own } }), 1):get(4, 4), gold, 0.02)
  end
end)

t.test("what is not drawn is named in one warning", function()
  local primitives = { square(), square { mode = 0 }, square { mode = 1 }, square { mode = 3 } }
  t.write("a.glb", gltf.glb { meshes = { { primitives = primitives } }, extensionsUsed = { "KHR_xmp", "ACME_fur" } })
  t.equal(t.succeeds([[-q -e 'model("a.glb")']]).err,
    "rtlua: warning: in 'a.glb', this is not drawn: the extension ACME_fur, points, lines\n")
end)

t.test("damage that the picture can do without is left out, and named", function()
  local function channel(node, path, sampler) return { sampler = sampler, target = { node = node, path = path } } end
  local function none(kind) return gltf.accessor { componentType = 5126, type = kind, count = 0 } end
  local keys, up = data { 0, 1 }, data(times(4, { 0, 0, 1 }))
  local animation = {
    samplers = {
      { input = none "SCALAR", output = none "VEC3" }, { input = keys, output = up },
      { input = keys, output = data(times(2, { 1, 1 })) }, { input = keys, output = data(times(2, { 0, 0, 7 })) },
    },
    channels = {
      channel(0, "scale", 0), channel(0, "scale", 1), channel(0, "weights", 2), channel(0, "scale", 9),
      channel(9, "scale", 3), channel(0, "translation", 3),
    },
  }
  local function left_out(named, primitive, document)
    document.meshes = { { primitives = { primitive } } }
    t.write("b.glb", gltf.glb(document))
    local run = t.succeeds([[-q -e 'assert(model("b.glb"):bounds() == vec3(-1, -1, 0))']])
    t.equal(run.err, ("rtlua: warning: in 'b.glb', this is not drawn: %s\n"):format(named))
  end
  left_out("damaged channels of animations", square(), { animations = { animation } })
  t.equal(top(model(t.folder .. "/b.glb"):pose(1, 0.5)), vec3(1, 1, 7))
  for _, uri in ipairs { "", "data:,", "data:image/png;base64,?" } do
    left_out("empty or damaged images", square { material = 0 }, {
      materials = { { emissiveTexture = { index = 0 } } }, textures = { { source = 0 } }, images = { { uri = uri } },
    })
  end
  for _, uvs in ipairs { up, data(times(3, { 0, 0 })) } do left_out("damaged uvs", square { TEXCOORD_0 = uvs }, {}) end
  left_out("damaged tangents", square { material = 0, NORMAL = up, TANGENT = up },
    textured({ materials = { { normalTexture = { index = 0 } } } }, { { 0.5, 0.5, 1 } }))
  left_out("missing lights", square(),
    { nodes = { { mesh = 0, extensions = { KHR_lights_punctual = { light = 0 } } } } })
end)

t.test("whole colours are fractions even if the file does not say so, and indices may be signed", function()
  for layout, fifth in pairs { B = 51, H = 13107 } do
    local primitive = square { material = 0, COLOR_0 = data(times(4, { fifth, 5 * fifth, 0 }), layout) }
    t.near(shot(one(primitive, { materials = { WHITE } }), 0):get(4, 4), { 0.2, 1, 0 }, 1e-3)
  end
  for _, layout in ipairs { "b", "h" } do
    t.equal(top(one(square { indices = data({ 0, 1, 2 }, layout) })), vec3(1, 1, 0))
  end
end)

t.test("scenes may share a node, and a parent may name its child twice", function()
  local nodes = { { children = { 2, 2 } }, { children = { 2 }, translation = { 5, 0, 0 } }, { mesh = 0 } }
  for scene = 0, 1 do
    local shape = one(square(), { nodes = nodes, scenes = { { nodes = { 0 } }, { nodes = { 1 } } }, scene = scene })
    t.equal(#shape:parts(), 1)
    t.equal(top(shape), vec3(1 + 5 * scene, 1, 0))
  end
end)

t.test("damage is named", function()
  local function refused(cause, primitive, document) t.raises(cause, one, primitive, document) end
  refused("the material 3, but has only 0", square { material = 3 })
  refused("the vertex 7, but there are only 4", square { indices = data({ 0, 1, 7 }, "B") })
  refused("only 3 values of NORMAL", square { NORMAL = data(times(3, { 0, 0, 1 })) })
  refused("type VEC2 is used for 3", square { NORMAL = data(times(4, { 0, 0 })) })
  refused("runs past its buffer view", square {
    POSITION = gltf.accessor { bufferView = gltf.view("1234"), componentType = 5126, type = "VEC3", count = 4 },
  })
  refused("two parents", square(), { nodes = { { children = { 2 } }, { children = { 2 } }, { mesh = 0 } } })
  refused("the joint 5, but its skin has only 1",
    square { JOINTS_0 = data(times(4, { 5, 0, 0, 0 }), "B"), WEIGHTS_0 = data(times(4, { 1, 0, 0, 0 })) },
    { nodes = { { mesh = 0, skin = 0 } }, skins = { { joints = { 0 } } } })
  refused("convert them to PNG", square(), { extensionsRequired = { "KHR_texture_basisu" } })
  t.raises("Draco data", files.load, "a.glb", (gltf.glb(samples.draco):gsub("DRACO", "DRAGO")))
  t.raises("meshopt data", files.load, "a.glb", (gltf.glb(samples.meshopt):gsub('"count":18', '"count":17')))
end)

t.finish()
