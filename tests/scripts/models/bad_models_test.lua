-- Files that are no whole model.
local files = require "model_files"
local t = require "harness"

local function refused(name, bytes, cause)
  if bytes then t.write(name, bytes) end
  local ok, problem = pcall(model, t.folder .. "/" .. name)
  assert(not ok, name .. " was read")
  t.contains(problem, name .. "': ")
  t.contains(problem, cause)
  return problem
end

t.test("what is not a model is named, with the cause", function()
  t.shell("mkdir folder.obj && mkfifo pipe.obj")
  refused("gone.obj", nil, "No such file")
  refused("folder.obj", nil, "it is a folder")
  refused("pipe.obj", nil, "not a regular file")
  for _, name in ipairs { "a.obj", "a.ply", "a.stl", "a.glb", "a.fbx" } do refused(name, "", "the file is empty") end
  refused("a.docx", "some words", "not a model in a known format")
  refused("b.ply", "some words", "not a PLY file")
  refused("b.obj", "\1\0\2", "not an OBJ file")
  local packed = "ACME_compression"
  refused("b.glb", files.glb { more = { extensionsRequired = { packed } } }, packed)
end)

t.test("a model needs faces", function()
  refused("a.obj", files.obj(nil, {}) .. "l 1 2\n", "no faces")
  refused("a.ply", files.ply("<", { { 0 / 0, 0, 0 } }, {}), "no faces")
  refused("a.stl", "solid a\nendsolid a\n", "no faces")
  refused("b.stl", ("\0"):rep(84), "no faces")
  refused("a.glb", files.glb { mode = 1 }, "no faces")
end)

t.test("a file that is cut short says so", function()
  local json, buffer = files.gltf { uri = "a.bin" }
  local whole = {
    ["text.ply"] = files.ply(), ["binary.ply"] = files.ply("<"), ["text.stl"] = files.stl(),
    ["binary.stl"] = files.stl(true), ["a.glb"] = files.glb(), ["a.gltf"] = json,
  }
  for name, bytes in pairs(whole) do
    for size = 12, #bytes - 12, #bytes // 12 do refused(name, bytes:sub(1, size), "cut short") end
  end
  refused("a.obj", files.obj():sub(1, -4), "line 11 is damaged or cut short")
  refused("a.obj", files.obj():sub(1, 13), "line 2 is damaged or cut short")
  refused("b.gltf", json, "its buffer 'a.bin' is missing")
  t.write("a.bin", buffer:sub(1, 20))
  refused("b.gltf", json, "cut short")
end)

t.test("a face needs its vertices, and they must be numbers", function()
  refused("a.obj", files.obj(nil, { { 1, 2, 9 } }), "out of range")
  refused("a.ply", files.ply("<", nil, { { 1, 2, 9 } }), "a face has the vertex 8, but there are only 5")
  refused("b.ply", files.ply("<", { { 0 / 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, { { 1, 2, 3 } }), "NaN")
  refused("b.obj", "v 1,000.5 1 1\n" .. files.obj(), "line 1")
end)

t.test("a model past a limit is refused unread", function()
  t.shell("truncate -s 3G large.obj")
  refused("large.obj", nil, "the limit is 2000000000")
  refused("a.ply", files.ply("<"):gsub("face 6", "face 4000000000"), "4000000000 faces, and the limit is 33000000")
  refused("a.stl", string.pack("<c80I4", "", 1 << 31), "the limit is 33000000")
  refused("a.gltf", files.gltf({}):gsub('"count":5', '"count":2000000000'), "too large")
end)

t.test("a file on which Assimp fails badly is an error too", function()
  refused("a.off", "OFF\n400000000 400000000 0\n0 0 0\n", "damaged")
  refused("a.glb", files.glb { nodes = { { mesh = 0, children = { 0 } } } }, "damaged")
end)

t.test("a model opens no pipe, and its words reach the terminal as text", function()
  t.shell("mkfifo pipe.mtl pipe.png pipe.bin")
  t.write("a.mtl", "newmtl m\nmap_Kd pipe.png\nmap_d %s%n\27[2J.png\n")
  t.write("a.obj", "mtllib pipe.mtl\nmtllib a.mtl\nusemtl m\n" .. files.obj())
  local said = t.succeeds([[-e 'model("a.obj")']]).err
  t.contains(said, "'pipe.mtl' is missing")
  t.contains(said, "'pipe.png' is missing")
  t.contains(said, "'%s%n [2J.png' is missing")
  refused("a.gltf", files.gltf { uri = "pipe.bin" }, "'pipe.bin' is missing")
end)

t.test("a NUL in the text of an STL is damage, unless it pads the end", function()
  local text = files.stl()
  for _, at in ipairs { 7, 82, #text - 20 } do
    refused("a.stl", text:sub(1, at) .. "\0" .. text:sub(at + 1), "its text has a NUL byte")
  end
  refused("a.stl", text:sub(1, #text // 2) .. ("\0"):rep(500), "cut short")
  t.write("a.stl", text .. "\0\0")
  t.write("b.stl", text)
  t.equal(select(2, model(t.folder .. "/a.stl"):bounds()), select(2, model(t.folder .. "/b.stl"):bounds()))
end)

t.test("a limit on the size of files is not taken for a full disk", function()
  t.write("a.obj", files.obj() .. ("f 1 2 3\n"):rep(1000))
  t.contains(t.shell([[ulimit -f 8; "$RTLUA" -e 'model("a.obj")']]).err, "File too large")
end)

t.finish()
