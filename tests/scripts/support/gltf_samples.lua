-- Documents for gltf_files that hold much of what a glTF can.
return function(gltf)
  local data, times = gltf.data, gltf.times
  local samples = {}

  local function unhex(text) return (text:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)) end

  -- The pyramid of model_files, from the encoders of Draco 1.5.5 and meshoptimizer 0.18.
  local DRACO =
    "445241434f0202010100000005060005000002af0201011001ff000001000903000002010101001103cd0c3735330304e082f8ffffff"
    .. "fffff7ffffffffff0700f8fff7ffffffffff07000000000000ffff0000000080bf00000000000080bf0000004010"
  local MESHOPT_POINTS =
    "a000000130000000ff013cc0000081ffff00000130000000ff01300000007d00000130000000ff01330000007eff0000000000000000"
    .. "000000000000000000000000000000000000803f00000000"
  local MESHOPT_CORNERS = "e0f00000031102007687566778a9866589689801690000"

  samples.draco = {
    extensionsRequired = { "KHR_draco_mesh_compression" },
    meshes = { { primitives = { {
      attributes = { POSITION = gltf.accessor { componentType = 5126, type = "VEC3", count = 5 } },
      extensions = {
        KHR_draco_mesh_compression = { bufferView = gltf.view(unhex(DRACO)), attributes = { POSITION = 0 } },
      },
    } } } },
  }

  local function packed(hex, mode, stride, accessor)
    local fields = { mode = mode, byteStride = stride, count = accessor.count }
    accessor.bufferView = gltf.view(unhex(hex), { extensions = { EXT_meshopt_compression = fields } })
    return gltf.accessor(accessor)
  end

  samples.meshopt = {
    extensionsRequired = { "EXT_meshopt_compression" },
    meshes = { { primitives = { {
      attributes = {
        POSITION = packed(MESHOPT_POINTS, "ATTRIBUTES", 12, { componentType = 5126, type = "VEC3", count = 5 }),
      },
      indices = packed(MESHOPT_CORNERS, "TRIANGLES", 2, { componentType = 5123, type = "SCALAR", count = 18 }),
    } } } },
  }

  local function glowing(name, emit)
    return { name = name, emissiveFactor = emit, pbrMetallicRoughness = { baseColorFactor = { 0, 0, 0, 1 } } }
  end
  local night = { KHR_materials_variants = { mappings = { { material = 2, variants = { 1 } } } } }

  -- Three squares in a row: a red door that rises by 4 in 2 seconds, a green wall and a red sign.
  samples.house = {
    meshes = {
      { primitives = { gltf.square { material = 0, extensions = night } } },
      { primitives = { gltf.square { material = 1 } } },
    },
    materials = { glowing("Paint", { 1, 0, 0 }), glowing("Plaster", { 0, 1, 0 }), glowing("Dusk", { 0, 0, 1 }) },
    nodes = {
      { name = "Door", mesh = 0, translation = { -2, 0, 0 }, children = { 3, 4 } }, { name = "Wall", mesh = 1 },
      { name = "Sign", mesh = 0, translation = { 2, 0, 0 } }, { camera = 0, translation = { 0, 0, 5 } },
      { extensions = { KHR_lights_punctual = { light = 0 } }, translation = { 0, 0, 2 } },
    },
    cameras = { { type = "perspective", perspective = { yfov = 0.5 } } },
    animations = { {
      name = "Open", channels = { { sampler = 0, target = { node = 0, path = "translation" } } },
      samplers = { { input = data { 0, 2 }, output = data { { -2, 0, 0 }, { -2, 4, 0 } } } },
    } },
    extensions = {
      KHR_materials_variants = { variants = { { name = "Day" }, { name = "Night" } } },
      KHR_lights_punctual = { lights = { { type = "spot", intensity = 8, spot = { outerConeAngle = 0.4 } } } },
    },
  }

  local map = { index = 0, texCoord = 1, extensions = { KHR_texture_transform = { rotation = 1 } } }
  local layers = {
    KHR_materials_anisotropy = { anisotropyStrength = 1, anisotropyTexture = { index = 0 } },
    KHR_materials_diffuse_transmission = { diffuseTransmissionFactor = 0.5 },
    KHR_materials_iridescence = { iridescenceFactor = 1, iridescenceThicknessTexture = map },
    KHR_materials_transmission = { transmissionFactor = 0.5 }, KHR_materials_ior = { ior = 0 },
    KHR_materials_volume = { thicknessFactor = 1, attenuationDistance = 1, attenuationColor = { 1, 0.5, 0 } },
  }
  local sparse = {
    count = 1, indices = { bufferView = gltf.view("\2"), componentType = 5121 },
    values = { bufferView = gltf.view(string.pack("<fff", 0, 1, 0)) },
  }

  -- A square with every attribute, which bends, and two instances of a strip.
  samples.puppet = {
    meshes = {
      { weights = { 0.5 }, primitives = { gltf.square {
        material = 0, NORMAL = data(times(4, { 0, 0, 1 })), TANGENT = data(times(4, { 1, 0, 0, 1 })),
        TEXCOORD_1 = data(times(4, { 9, 9 }), "B", true), COLOR_0 = data(times(4, { 255, 99, 0, 200 }), "B", true),
        JOINTS_0 = data(times(4, { 0, 1, 0, 0 }), "B"), WEIGHTS_0 = data(times(4, { 0.5, 0.5, 0, 0 })),
        targets = { { POSITION = gltf.accessor { componentType = 5126, type = "VEC3", count = 4, sparse = sparse } } },
      } } },
      { primitives = { gltf.square { mode = 5, material = 1 } } },
    },
    materials = {
      { alphaMode = "MASK", normalTexture = { index = 0 }, extensions = layers },
      { alphaMode = "BLEND", extensions = { KHR_materials_unlit = {}, KHR_materials_pbrSpecularGlossiness = {
        diffuseFactor = { 1, 1, 1, 0.5 },
      } } },
    },
    textures = { { source = 0 } }, images = { { bufferView = gltf.view("P3 1 1 255 128 128 255\n") } },
    skins = { { joints = { 1, 2 } } },
    nodes = {
      { mesh = 0, skin = 0 }, { children = { 2 } }, { rotation = { 0, 0, 0, 1 } },
      { mesh = 1, extensions = { EXT_mesh_gpu_instancing = { attributes = {
        TRANSLATION = data { { 0, 0, -1 }, { 0, 0, -2 } },
      } } } },
    },
    animations = { {
      channels = {
        { sampler = 0, target = { node = 2, path = "rotation" } },
        { sampler = 1, target = { node = 0, path = "weights" } },
      },
      samplers = {
        { input = data { 0, 1 }, output = data { { 0, 0, 0, 1 }, { 0, 0, 1, 0 } } },
        { input = data { 0, 1 }, output = data { 0, 0, 0, 0, 1, 0 }, interpolation = "CUBICSPLINE" },
      },
    } },
  }

  return samples
end
