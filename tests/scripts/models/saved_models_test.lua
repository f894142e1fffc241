-- Models as scanners, slicers and other programs save them.
local t, files = require "harness", require "model_files"
local load, look_alike = files.load, files.look_alike

local CARD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n"

local function obj_with(mtl)
  t.write("a.mtl", "newmtl m\n" .. mtl)
  return load("a.obj", "mtllib a.mtl\n" .. CARD)
end

t.test("Tr 1 is opaque, as scanners mean it", function()
  look_alike(obj_with "Kd 1 0 0\nTr 1.0", obj_with "Kd 1 0 0")
  look_alike(obj_with "Kd 1 0 0\nTr 0.75", obj_with "Kd 1 0 0\nd 0.25")
end)

t.test("a texture is found in any case of any letter", function()
  t.write("Äste/дерево Σ.ppm", "P3 1 1 255 255 0 0\n")
  look_alike(obj_with "map_Kd äSTE\\ДЕРЕВО σ.PPM", obj_with "Kd 1 0 0")
end)

t.test("an archive that holds no model of a known format is not said to need unpacking", function()
  local zip = "PK\3\4" .. ("\0"):rep(22) .. "\6\0\0\0a.usdcPXR-USDC"
  for name, bytes in pairs { ["a.usdz"] = zip, ["a.zip"] = zip, ["a.FCStd"] = "PK\3\4", ["a.blend"] = "\x1F\x8B\8" } do
    local _, message = pcall(load, name, bytes)
    t.contains(message, "export a")
    assert(not message:find("unpack"), message)
  end
end)

t.finish()
