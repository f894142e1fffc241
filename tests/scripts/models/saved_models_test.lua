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

local function albedo(shape, x, y)
  local view = camera { lookfrom = vec3(x, y, 9), lookat = vec3(x, y, 0), ortho = 1e-3 }
  local seen = render { world = shape, camera = view, width = 1, height = 1, samples = 1, passes = "albedo",
    output = false }
  return seen:pass("albedo"):get(1, 1)
end

-- The two halves of a square, above and below its diagonal.
local function has_halves(shape, upper, lower)
  t.near(albedo(shape, -0.5, 0.5), upper, 0.06)
  t.near(albedo(shape, 0.5, -0.5), lower, 0.06)
end

local RED, BLUE = color(1, 0, 0), color(0, 0, 1)
local CORNERS = { "-1 -1 0", "1 -1 0", "1 1 0", "-1 1 0" }

local function properties(text)
  return (text or ""):gsub("[^,]+,?", function(line) return "property " .. line:gsub(",", "") .. "\n" end)
end

local function square_ply(spec)
  return "ply\nformat ascii 1.0\n" .. (spec.header or "") .. "element vertex 4\n"
    .. properties "float x,float y,float z"
    .. properties(spec.vertex) .. "element face 2\n" .. properties "list uchar int vertex_index"
      .. properties(spec.face)
    .. "end_header\n" .. (table.concat(CORNERS, "\n") .. "\n"):gsub("\n", " " .. (spec.each or "") .. "\n")
    .. ("3 0 2 3 %s\n3 0 1 2 %s\n"):format(spec[1] or "", spec[2] or "")
end

t.test("a PLY's faces may have colours, textures, and uvs for their corners", function()
  t.write("both.ppm", "P3 4 1 1 1 0 0 1 0 0 0 0 1 0 0 1\n")
  t.write("blue one.ppm", "P3 1 1 1 0 0 1\n")
  local colors, uvs = "uchar red,uchar green,uchar blue", "list uchar float texcoord"
  local left, right = "6 .2 0 .3 0 .2 1", "6 .7 0 .8 0 .7 1"
  for _, spec in ipairs {
    { "255 0 0", "0 0 255", face = colors },
    { "255 0 0", "0 0 255", face = colors, vertex = colors, each = "192 192 192" },
    { left, right, face = uvs, header = "comment TextureFile both.ppm\n" },
    { left .. " 0", left .. " 1", face = uvs .. ",int texnumber",
      header = "comment TextureFile both.ppm\ncomment TextureFile blue one.ppm\n" },
  } do
    has_halves(load("a.ply", square_ply(spec)), RED, BLUE)
  end
end)

t.test("a PLY's properties go by all their usual names", function()
  t.write("both.ppm", "P3 4 1 1 1 0 0 1 0 0 0 0 1 0 0 1\n")
  for vertex, each in pairs {
    ["float r,float g,float b"] = "0 0 1", ["ushort Red,ushort Green,ushort Blue"] = "0 0 65535",
    ["uint8 diffuse_red,uint8 diffuse_green,uint8 diffuse_blue"] = "0 0 255",
    ["float s,float t"] = ".75 0", ["double u,double v"] = ".75 0", ["float texture_u,float texture_v"] = ".75 0",
  } do
    local header = each == ".75 0" and "comment TextureFile both.ppm\n" or nil
    has_halves(load("a.ply", square_ply { vertex = vertex, each = each, header = header }), BLUE, BLUE)
  end
  local leaning = load("a.ply", square_ply { vertex = "float normal_x,float normal_y,float normal_z",
    each = "0.6 0 0.8" })
  t.near(leaning:hit(ray(vec3(0.5, 0, 1), vec3.forward)).normal, { 0.6, 0, 0.8 }, 1e-4)
  t.raises("no list 'vertex_indices'", load, "a.ply", (square_ply {}:gsub("vertex_index", "corners")))
end)

t.test("a PLY's colours may fill any type of whole number, or only a byte of it", function()
  local function colored(kind, layout, full)
    local header = square_ply { vertex = ("T red,T green,T blue,T alpha"):gsub("T", kind) }:match("^.-end_header\n")
    local vertices = files.each({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }, function(x, y)
      return string.pack("<fff" .. layout:rep(4), x, y, 0, full, full * 3 // 5, full // 5, full)
    end)
    return load("a.ply", header:gsub("ascii", "binary_little_endian") .. vertices
      .. string.pack("<Bi4i4i4Bi4i4i4", 3, 0, 2, 3, 3, 0, 1, 2))
  end
  for _, case in ipairs {
    { "uchar", "B", 255 }, { "char", "B", 255 }, { "short", "I2", 255 }, { "ushort", "I2", 255 }, { "int", "I4", 255 },
    { "short", "I2", 32767 }, { "short", "I2", 65535 }, { "ushort", "I2", 65535 }, { "int", "I4", 65535 },
  } do
    t.near(albedo(colored(table.unpack(case)), 0.5, 0), color "#ff9933", 0.01)
  end
  local by_face = square_ply { "255 0 0", "0 0 -1", face = "char red,char green,char blue" }
  has_halves(load("a.ply", by_face), RED, BLUE)
end)

t.test("a PLY's strips keep their faces' sides", function()
  local header = square_ply {}:match("^(.-)element face")
    .. "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
  local strip = load("a.ply", header .. table.concat(CORNERS, "\n") .. "\n5 0 1 3 2 -1\n")
  for _, x in ipairs { -0.9, 0.9 } do t.equal(strip:hit(ray(vec3(x, 0, 1), vec3.forward)).front_face, true) end
end)

-- A binary FBX of nodes { name, properties, children... }, whose properties are packed already.
local function fbx(version, nodes)
  local head = version < 7500 and "<I4I4I4s1" or "<I8I8I8s1"
  local function list(items, first, at)
    local out = ""
    for i = first, #items do
      local name, own = items[i][1], table.concat(items[i][2])
      local start = at + #out + #head:pack(0, 0, 0, name) + #own
      local children = items[i][3] and list(items[i], 3, start) or ""
      out = out .. head:pack(start + #children, #items[i][2], #own, name) .. own .. children
    end
    return out .. head:pack(0, 0, 0, "")
  end
  return "Kaydara FBX Binary  \0\x1A\0" .. string.pack("<I4", version) .. list(nodes, 1, 27) .. ("\0"):rep(160)
end

local function text(value) return "S" .. string.pack("<s4", value) end
local function whole(value) return "I" .. string.pack("<i4", value) end
local function id(value) return "L" .. string.pack("<i8", value) end
local function array(kind, values)
  return kind .. string.pack("<I4I4s4", #values, 0, string.pack("<" .. kind:rep(#values), table.unpack(values)))
end

-- One triangle, from the origin to (1, 0, 0) and (0, 2, 3).
local function triangle_fbx(version, axis, sign)
  local function setting(name, kind, value) return { "P", { text(name), text(kind), text "", text "", value } } end
  return fbx(version, {
    { "FBXHeaderExtension", {}, { "FBXVersion", { whole(version) } } },
    { "GlobalSettings", {}, { "Properties70", {}, setting("UpAxis", "int", whole(axis)), setting("UpAxisSign", "int",
      whole(sign)),
      setting("UnitScaleFactor", "double", "D" .. string.pack("<d", 100)) } },
    { "Objects", {},
      { "Geometry", { id(1), text "a\0\1Geometry", text "Mesh" },
        { "Vertices", { array("d", { 0, 0, 0, 1, 0, 0, 0, 2, 3 }) } }, { "PolygonVertexIndex", { array("i", { 0, 1,
          -3 }) } },
        { "LayerElementNormal", { whole(0) }, { "MappingInformationType", { text "ByVertice" } },
          { "ReferenceInformationType", { text "IndexToDirect" } },
          { "Normals", { array("d", { 0, -1, 0, 0, 0, 1 }) } }, { "NormalsIndex", { array("i", { 1, 1, 0 }) } } },
        { "Layer", { whole(0) },
          { "LayerElement", {}, { "Type", { text "LayerElementNormal" } }, { "TypedIndex", { whole(0) } } } } },
      { "Model", { id(2), text "a\0\1Model", text "Mesh" }, { "Version", { whole(232) } } } },
    { "Connections", {}, { "C", { text "OO", id(2), id(0) } }, { "C", { text "OO", id(1), id(2) } } },
  })
end

local function spans(shape, low, high)
  local found_low, found_high = shape:bounds()
  t.near(found_low, low, 1e-5)
  t.near(found_high, high, 1e-5)
end

t.test("an FBX's normals may be for each vertex and indexed, as Blender's are", function()
  for _, version in ipairs { 7400, 7500 } do
    local hit = load("a.fbx", triangle_fbx(version, 1, 1)):hit(ray(vec3(0.25, 0.5, 9), vec3.forward))
    t.near(hit.normal, vec3(0, -1, 3):unit(), 1e-3)
  end
  t.raises("cut short", load, "a.fbx", triangle_fbx(7400, 1, 1):sub(1, 500))
end)

t.test("up is what the file declares, unless it is given", function()
  local dae = [[<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><up_axis>Z_UP</up_axis></asset><library_geometries><geometry id="g"><mesh><source id="p">
    <float_array id="f" count="9">0 0 0 1 0 0 0 2 3</float_array><technique_common>
    <accessor source="#f" count="3" stride="3">
    <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>
    </technique_common>
    </source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="1">
    <input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
    </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>]]
  for name, bytes in pairs { ["z.fbx"] = triangle_fbx(7400, 2, 1), ["z.dae"] = dae } do
    spans(load(name, bytes), { 0, 0, -2 }, { 1, 3, 0 })
    spans(load(name, bytes, { up = "z" }), { 0, 0, -2 }, { 1, 3, 0 })
    spans(load(name, bytes, { up = "y" }), { 0, 0, 0 }, { 1, 2, 3 })
  end
  spans(load("down.fbx", triangle_fbx(7400, 2, -1)), { 0, -3, 0 }, { 1, 0, 2 })
end)

local zip = require "zip_files"

local function model_part(resources, build)
  return ("<?xml version='1.0'?>\n<!-- <build> -->\n<model xmlns:p='p' xmlns:m='m'>"
    .. "<resources>%s</resources><build>%s</build></model>")
    :format(resources, build)
end

local function square_object(own, upper, lower)
  return ("<object id='1' %s><mesh><vertices>%s</vertices><triangles><triangle v1='0' v2='2' v3='3' %s/>"
    .. "<triangle v1='0' v2='1' v3='2' %s/></triangles></mesh></object>")
    :format(own, table.concat(CORNERS, ","):gsub("([^, ]+) (%S+) 0,?", "<vertex x='%1' y='%2' z='0'/>"), upper, lower)
end

local RELATIONS = [[<Relationships><Relationship Target="/3D/a.model" Id="r"
  Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>]]

t.test("a 3MF may keep its objects in other files, as slicers do", function()
  local holder = "<object id='1'><components><component p:path='/3D/Objects/b&amp;c.model' objectid='%d' "
    .. "transform='0 2 0 -1 0 0 0 0 1 0 0 5'/></components></object>"
  local members = { ["_rels/.rels"] = RELATIONS, ["3D/Objects/b&c.model"] = model_part(square_object("", "", ""), ""),
    ["3D/a.model"] = model_part(holder:format(1), "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 10 0 0'/>") }
  for _, is_wide in ipairs { false, true } do spans(load("a.3mf", zip(members, is_wide)), { 9, -2, 5 }, { 11, 2,
    5 }) end
  t.raises("cut short", load, "a.3mf", zip(members):sub(1, -30))
  t.raises("damaged", load, "a.3mf", (zip(members):gsub("x='1'", "x='2'")))
  members["3D/a.model"] = model_part(holder:format(7), "<item objectid='1'/>")
  t.raises("its object 7 is not there", load, "a.3mf", zip(members))
  members["3D/a.model"] = model_part(holder:format(1):gsub("p:path='.-'", ""), "<item objectid='1'/>")
  t.raises("holds itself", load, "a.3mf", zip(members))
end)

t.test("each face of a 3MF has its own material, colour or uvs", function()
  for _, group in ipairs {
    "<basematerials id='5'><base name='a' displaycolor='#0000FF'/>"
    .. "<base name='b' displaycolor='#FF0000FF'/></basematerials>",
    "<m:colorgroup id='5'><m:color color='#0000FF'/><m:color color='#FF0000'/></m:colorgroup>",
    "<m:texture2d id='4' path='/3D/a.ppm'/><m:texture2dgroup id='5' texid='4'>"
    .. "<m:tex2coord u='0.75' v='0'/><m:tex2coord u='0.25' v='0'/></m:texture2dgroup>",
  } do
    local part = model_part(group .. square_object("pid='5' pindex='0'", "pid='5' p1='1'", ""), "<item objectid='1'/>")
    local members = { ["_rels/.rels"] = RELATIONS, ["3D/a.model"] = part,
      ["3D/a.ppm"] = "P3 4 1 1 1 0 0 1 0 0 0 0 1 0 0 1\n" }
    has_halves(load("a.3mf", zip(members)), RED, BLUE)
  end
end)

t.test("a 3MF's files are found however their names are written", function()
  local part = model_part(square_object("", "", ""), "<item objectid='1'/>")
  for member, target in pairs {
    ["3D\\a.model"] = "/3D/a.model", ["/3D/a.model"] = "/3D/a.model", ["3D/a.model"] = "./3D/a.model",
    ["3D/a b.model"] = "/3D/a%20b.model", ["3D/a%20b.model"] = "/3D/a%20b.model",
  } do
    local relations = RELATIONS:gsub("/3D/a.model", { ["/3D/a.model"] = target })
    spans(load("a.3mf", zip { ["_rels/.rels"] = relations, [member] = part }), { -1, -1, 0 }, { 1, 1, 0 })
  end
end)

t.test("a 3MF's object has the first of its materials by default, and any letters in its name", function()
  local group = "<basematerials id='5'><base name='a' displaycolor='#FF0000'/></basematerials>"
  local object = square_object("pid='5' name='&#87;&#252;&#x20AC;&#x1F3B2;&lt;&#0;&#x110000;&#'", "", "")
  local members = { ["_rels/.rels"] = RELATIONS, ["3D/a.model"] = model_part(group .. object, "<item objectid='1'/>") }
  local shape = load("a.3mf", zip(members))
  has_halves(shape, RED, RED)
  t.equal(shape:parts()[1].name, "W\u{FC}\u{20AC}\u{1F3B2}<&#0;&#x110000;&#")
end)

t.test("what is not drawn is named in one warning", function()
  t.write("a.mtl", "newmtl m\nPs 0.5\naniso 0\nmap_Ks a.png\ndisp a.png\nmap_Ka a.png\n")
  t.write("a.obj", "mtllib a.mtl\n" .. CARD .. "l 1 2\nl 2 3\np 1\ncurv 0 1 1 2\n")
  t.write("a.ply", square_ply { header = "element edge 0\nelement camera 1\nproperty float x\n" }:gsub("end_header\n",
    "%01\n"))
  t.write("a.off", "OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n2 0 1\n")
  t.write("a.3mf", zip { ["_rels/.rels"] = RELATIONS,
    ["3D/a.model"] = model_part(square_object("", "paint_color='4'", "") .. "<s:slicestack id='2'/>",
      "<item objectid='1'/>") })
  for name, named in pairs {
    ["a.obj"] = "sheen, specular maps, displacement maps, lines, points, free-form curves and surfaces",
    ["a.ply"] = "'camera' elements", ["a.off"] = "lines", ["a.3mf"] = "a slicer's painting, slices",
  } do
    local said = t.succeeds(("-q -e 'model(%q)'"):format(name)).err
    t.contains(said, named)
    t.equal(select(2, said:gsub("\n", "")), 1)
  end
  t.write("b.ply", square_ply {})
  t.equal(t.succeeds([[-q -e 'model("b.ply")']]).err, "")
end)

t.finish()
