-- The geometry of models, against the same shapes made by a script.
local files = require "model_files"
local t = require "harness"
local load, look_alike = files.load, files.look_alike

local pyramid = mesh { vertices = files.VERTICES, faces = files.FACES }

t.test("each format gives the mesh that it holds", function()
  local written = {
    ["a.obj"] = files.obj(), ["text.ply"] = files.ply(), ["little.ply"] = files.ply("<"), ["BIG.PLY"] = files.ply(">"),
    ["text.stl"] = files.stl(), ["binary.stl"] = files.stl(true), ["padded.stl"] = files.stl(true) .. "\0\0",
    ["a b é%20.glb"] = files.glb(), ["misnamed.gltf"] = files.glb(),
    ["a.off"] = "OFF\n5 6 0\n" .. files.ply():match("end_header\n(.*)"),
  }
  for name, bytes in pairs(written) do look_alike(load(name, bytes), pyramid, name) end
end)

-- A float's least byte comes first, and a line's end may seem to go on into it.
t.test("a binary PLY may start its data with any bytes", function()
  local starts = { "\n\n\n", "\r\r\r", "\r\n\r", "\n\r\n", "\r\n\0", " \t\n", "\0\0\0", "\f\0\n" }
  for byte = 0, 255 do starts[#starts + 1] = string.char(byte, 0, 0x80) end
  for _, start in ipairs(starts) do
    local x = string.unpack("<f", start .. "\x3F")
    local bytes = files.ply("<", { { x, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, { { 1, 2, 3 } })
    t.equal(select(2, load("a.ply", bytes):bounds()), vec3(x, 1, 1))
    if start:find("^%c") then
      t.equal(select(2, load("b.ply", (bytes:gsub("\n", "\r\n", 9))):bounds()), vec3(x, 1, 1))
    end
  end
end)

t.test("a binary PLY's first vertex may be nothing but line ends", function()
  for _, order in ipairs { "<", ">" } do
    local tiny = string.unpack(order .. "f", "\n\r\r\n")
    local bytes = files.ply(order, { { tiny, tiny, tiny }, { 2, 0, 0 }, { 0, 3, 1 } }, { { 1, 2, 3 } })
    t.equal(select(2, load("a.ply", bytes):bounds()), vec3(2, 3, 1))
  end
end)

t.test("a PLY may hold more than a mesh", function()
  local header, body = files.ply("<"):match("(.-end_header\n)(.*)")
  local more = "comment by me\nobj_info x\nelement camera 2\nproperty list uchar short lens\nelement vertex"
  look_alike(load("a.ply", header:gsub("element vertex", more) .. "\1\0\0\0" .. body), pyramid)
  header, body = files.ply():match("(.-end_header\n)(.*)")
  look_alike(load("b.ply", header:gsub("element vertex", more) .. "1 0\n0\n" .. body:gsub("\n", " 7\n")), pyramid)
  header = header:gsub("end_header", "element edge 1\nproperty int vertex1\nproperty int vertex2\n%0")
  look_alike(load("c.ply", header .. body .. "0 1\n"), pyramid)
end)

t.test("text is read however it was saved", function()
  local json, buffer = files.gltf { uri = "Buffer%201.bin" }
  t.write("buffer 1.bin", buffer)
  local manners = {
    function(text) return "\xEF\xBB\xBF" .. text:gsub("\n", " \t\r\n") end,
    function(text) return (text:gsub("\n", "\r")) end,
    function(text) return (text:gsub("\n", "\n\n  "):gsub("%s+$", "")) end,
    function(text) return "\xFF\xFE" .. text:gsub(".", "%0\0") end,
  }
  for name, text in pairs { obj = files.obj(), ply = files.ply(), stl = files.stl(), gltf = json } do
    for i, save in ipairs(manners) do look_alike(load(i .. "." .. name, save(text)), pyramid, i .. name) end
  end
  look_alike(load("upper.stl", files.stl():upper()), pyramid)
  look_alike(load("split.obj", "# C:\\\n" .. files.obj():gsub("f 1 ", "f 1 \\\n"):gsub("0\n", "0 # note\n")), pyramid)
end)

t.test("a concave polygon keeps its notch", function()
  local vertices = { { 2, 0, 0 }, { 2, 1, 0 }, { 1, 1, 0 }, { 1, 2, 0 }, { 0, 2, 0 }, { 0, 0, 0 } }
  local faces = { { 1, 2, 3, 4, 5, 6 } }
  for name, bytes in pairs { ["l.obj"] = files.obj(vertices, faces), ["l.ply"] = files.ply("<", vertices, faces) } do
    local shape = load(name, bytes)
    t.equal(shape:hit(ray(vec3(1.2, 1.2, 1), vec3.forward)), nil)
    t.equal(shape:hit(ray(vec3(0.8, 1.8, 1), vec3.forward)).front_face, true)
  end
end)

t.test("points, lines and unused vertices are left out", function()
  local shape = load("a.obj", files.obj() .. "v 9 9 9\np 6\nl 1 6\nf 1 6\ng end\n")
  t.equal(select(2, shape:bounds()), vec3(1))
  local faces = { { 1, 2 }, { 3 }, table.unpack(files.FACES) }
  look_alike(load("a.ply", files.ply(nil, nil, faces)), pyramid)
end)

t.test("normals are the file's, and a zero one leaves its face flat", function()
  local smooth = mesh { vertices = files.VERTICES, faces = files.FACES, normals = files.VERTICES }
  look_alike(load("a.glb", files.glb { NORMAL = files.VERTICES }), smooth)
  local faces = files.obj({}):gsub("%d", "%0//%0")
  look_alike(load("a.obj", files.obj(nil, {}) .. files.obj(nil, {}):gsub("v", "vn") .. faces), smooth)
  look_alike(load("zero.obj", files.obj(nil, {}) .. ("vn 0 0 0\n"):rep(5) .. faces), pyramid)
end)

t.test("an OBJ is smooth within each smoothing group", function()
  local sides, base = { table.unpack(files.FACES, 1, 4) }, { table.unpack(files.FACES, 5) }
  local normals = { { 0, 1, 0 }, { -1, 2, 1 }, { 1, 2, 1 }, { 1, 2, -1 }, { -1, 2, -1 } }
  local expected = { mesh { files.VERTICES, sides, normals = normals }, mesh { files.VERTICES, base } }
  for _, second in ipairs { "s off\n", "s 2\n" } do
    look_alike(load("a.obj", "s 1\n" .. files.obj(nil, sides) .. second .. files.obj({}, base)), expected)
  end
end)

t.test("vertex colours are sRGB in a PLY or OBJ, and linear in a glTF", function()
  local bytes, shares, linear = {}, {}, {}
  for i, v in ipairs(files.VERTICES) do
    bytes[i], shares[i] = { v[1], v[2], v[3], 51 * i, 102, 0 }, { v[1], v[2], v[3], 0.2 * i, 0.4, 0 }
    linear[i] = { color(("#%02x6600"):format(51 * i)):unpack() }
  end
  local expected = mesh { vertices = files.VERTICES, faces = files.FACES, colors = linear }
  look_alike(load("a.ply", files.ply("<", bytes)), expected)
  look_alike(load("a.obj", files.obj(shares)), expected)
  look_alike(load("a.glb", files.glb { COLOR_0 = linear }), expected)
  local mixed = "v 0 0 0\n" .. files.obj(shares, {}) .. files.obj({}):gsub("%d", function(i) return i - 6 end)
  look_alike(load("mixed.obj", mixed), expected)
end)

t.test("nodes place their meshes, mirrored too, and one that is shrunk away hides its own", function()
  local half = math.sqrt(0.5)
  local nodes = {
    { translation = { 0, 0.5, 0 }, scale = { 0.5, 0.5, 0.5 }, children = { 1, 2, 3 } },
    { mesh = 0, translation = { 2, 0, 0 }, rotation = { 0, 0, half, half } },
    { mesh = 0, translation = { -2, 0, 0 }, scale = { 1, -2, 1 } },
    { mesh = 0, translation = { 50, 0, 0 }, scale = { 0, 0, 0 } },
  }
  local turned, flipped = pyramid:rotate(vec3.backward, 90), pyramid:scale { 1, -2, 1 }
  local parts = { turned:translate { 2, 0, 0 }, flipped:translate { -2, 0, 0 } }
  local shape = load("a.glb", files.glb { nodes = nodes })
  look_alike(shape, group(parts):scale(0.5):translate { 0, 0.5, 0 })
  t.near(select(2, shape:bounds()), { 1, 1, 0.5 })
  local mirrored = load("b.glb", files.glb { nodes = { { mesh = 0, scale = { -1, 1, 1 } } } })
  t.equal(mirrored:hit(ray(vec3(0.1, 5, 0.2), vec3.down)).front_face, true)
  local squashed = load("c.glb", files.glb { nodes = { { mesh = 0, scale = { 1, 0, 1 } } } })
  t.near(squashed:hit(ray(vec3(0.1, 5, 0.2), vec3.down)).t, 5, 1e-4)
end)

t.test("a skinned mesh stands as its bones do", function()
  local nodes = {
    { children = { 1, 2, 3 } }, { name = "bone", translation = { 0, 2, 0 } }, { name = "bone", scale = { 2, 2, 2 } },
    { mesh = 0, skin = 0, translation = { 9, 9, 9 } },
  }
  local base = { 0, 1, 0, 0 }
  local shape = load("a.glb", files.glb { nodes = nodes, WEIGHTS_0 = { { 0.5, 0.5, 0, 0 }, base, base, base, base } })
  t.near(select(2, shape:bounds()), { 2, 2.5, 2 })
end)

t.test("a mesh that many nodes use is held once", function()
  local vertices, faces, nodes = {}, {}, { { children = {} } }
  for i = 1, 10002 do vertices[i], faces[i] = { i / 1e4, i % 2, 0 }, i <= 10000 and { i, i + 1, i + 2 } or nil end
  for i = 1, 5000 do nodes[1].children[i], nodes[i + 1] = i, { mesh = 0, translation = { 0, 0, i } } end
  t.write("a.glb", files.glb { POSITION = vertices, faces = faces, nodes = nodes })
  local report = [[-e 'local _ <const> = model("a.glb") print(io.open("/proc/self/status"):read("a"))']]
  assert(tonumber(t.succeeds(report).out:match("VmHWM:%s*(%d+)")) < 300000) -- copies would take 1.6 GB
end)

t.test("up and material are taken in either form of the call", function()
  local path, gold = t.folder .. "/a.obj", material.metal("#ffcc00", 0.2)
  t.write("a.obj", "mtllib gone.mtl\n" .. files.obj())
  look_alike(model(path, { up = "z", material = gold }), pyramid:rotate(vec3.right, -90):with(gold))
  look_alike(model { path, material = gold, up = "-x" }, pyramid:rotate(vec3.backward, -90):with(gold))
  look_alike(model(path, gold), pyramid:with(gold))
  t.raises([['up' must be "x", "y" or "z"]], model, path, { up = "w" })
  t.raises("did you mean 'material'?", model, path, { materail = gold })
end)

t.test("each of an OBJ's many runs of faces has its own material", function()
  local obj, mtl, count = { "mtllib a.mtl" }, {}, 3000
  for i = 1, count do mtl[i] = ("newmtl m%d\nKd 0 0 0\nKs 0 0 0\nKe %d 0 0"):format(i, i) end
  local function material_at(x) return x // 2 * 7 % count + 1 end -- each in two runs, with and without uvs
  for x = 1, 2 * count do
    obj[x + 1] = ("v %d 0 0\nv %d 0 0\nv %d 1 0\nv %d 1 0\nvt 0 0\n"):format(x - 1, x, x, x - 1)
      .. "usemtl m" .. material_at(x) .. (x % 2 == 0 and "\nf -4 -3 -2 -1" or "\nf -4/1 -3/1 -2/1 -1/1")
  end
  t.write("a.mtl", table.concat(mtl, "\n"))
  local view = camera { lookfrom = { count, 0.5, 1 }, lookat = { count, 0.5, 0 }, ortho = 1 }
  local row = render { world = load("a.obj", table.concat(obj, "\n")), camera = view, width = 2 * count, height = 1,
    samples = 1, antialias = false, background = 0, max_depth = 1, output = false }
  for x = 1, 2 * count do t.near(row:get(x, 1).r, material_at(x), 0.01) end
end)

t.test("large meshes of one model, which share a BVH, are where each would be alone", function()
  local obj, sheets = {}, {}
  for sheet = 0, 1 do
    local vertices, faces, side = {}, {}, 67
    obj[#obj + 1] = "o sheet" .. sheet .. "\nusemtl m" .. sheet
    for i = 0, side * side - 1 do
      local x, y = i % side / 32 - 1, i // side / 32 - 1
      vertices[i + 1] = vec3(x, y, (sheet - 0.5) * x + y * y / 4)
      obj[#obj + 1] = ("v %.9f %.9f %.9f"):format(x, y, vertices[i + 1].z)
      if i % side > 0 and i > side then faces[#faces + 1] = { i - side, i - side + 1, i + 1, i } end
    end
    for _, face in ipairs(faces) do
      local first = sheet * side * side
      obj[#obj + 1] = ("f %d %d %d %d"):format(first + face[1], first + face[2], first + face[3], first + face[4])
    end
    sheets[sheet + 1] = mesh(vertices, faces)
  end
  t.write("a.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 1 0\n")
  local both = load("sheets.obj", "mtllib a.mtl\n" .. table.concat(obj, "\n")):translate { 0, 0, 1 }
  for _ = 1, 50 do
    local down = ray(vec3.random(vec3(-0.9, -0.9, 5), vec3(0.9, 0.9, 5)), vec3(0, 0, -1))
    t.near(both:hit(down).t + 1, math.min(sheets[1]:hit(down).t, sheets[2]:hit(down).t), 1e-4)
  end
end)

t.test("a model is read again only when one of its files has changed", function()
  t.write("a.mtl", "newmtl m\nKd 1 0 0\n")
  local first = load("a.obj", "mtllib a.mtl\nusemtl m\n" .. files.obj())
  assert(rawequal(model(t.folder .. "/a.obj"), first))
  t.write("a.mtl", "newmtl m\nKd 0 1 0\n")
  assert(not rawequal(model(t.folder .. "/a.obj"), first))
end)

t.test("a model is looked for beside the script", function()
  t.write("in/a.stl", files.stl())
  t.write("in/scene.lua", "print((model('a.stl'):bounds()).x)")
  t.equal(tonumber(t.succeeds("in/scene.lua <&-").out), -1)
end)

t.finish()
