-- Outlines, SVG files and text, as a script sees them. tests/renderer/outline_test.c looks at their meshes.
local t = require "harness"

local function spans(flat, x0, y0, x1, y1, tolerance)
  local low, high = flat:bounds()
  t.near(low, { x0, y0, 0 }, tolerance)
  t.near(vec3(high.x, high.y, 0), { x1, y1, 0 }, tolerance)
end

local function hit_at(shape, x, y) return shape:hit(ray(vec3(x, y, 9), vec3(0, 0, -1))) end

-- A letter for the colour at the middle of each unit square, row by row down from the origin.
local function chart(flat, width, height)
  local shape, rows = flat:extrude(1), {}
  local letters = { r = "#f00", g = "#0f0", b = "#00f", k = "#000" }
  for y = 1, height do
    rows[y] = ""
    for x = 1, width do
      local hit = hit_at(shape, x - 0.5, 0.5 - y)
      local seen = hit and "#" or "."
      for letter, code in pairs(letters) do
        if hit and hit.material == material.lambertian(code) then seen = letter end
      end
      rows[y] = rows[y] .. seen
    end
  end
  return table.concat(rows, " ")
end

local function svg(body, attributes, prologue)
  local form = '%s<svg xmlns="http://www.w3.org/2000/svg" %s>%s</svg>'
  t.write("a.svg", form:format(prologue or "", attributes or "", body))
  return outline.svg(t.folder .. "/a.svg")
end

t.test("booleans, offsets and transforms", function()
  local a, b = outline.path("M0 0h3v2H0z"), outline.rectangle(2, 2):translate(3, -2)
  t.equal(chart(a - b, 4, 3), "###. ##.. ....")
  t.equal(chart(a & b, 4, 3), ".... ..#. ....")
  t.equal(chart(a | b, 4, 3), "###. #### ..##")
  t.equal((a - a):bounds(), nil)
  t.equal((a & a:translate { 3, 0 }):extrude(1):bounds(), nil)
  spans(a:offset(0.5), -0.5, -2.5, 3.5, 0.5)
  spans(a:offset(-0.5), 0.5, -1.5, 2.5, -0.5)
  assert(hit_at(a:offset(1):extrude(1), -0.7, 0.7) and not hit_at(a:offset(1):extrude(1), -0.72, 0.72))
  spans(a:rotate(90), 0, 0, 2, 3)
  spans(a:scale(-2, 1), -6, -2, 0, 0)
  assert(hit_at(a:scale(-2, 1):extrude(1), -1, -1).front_face)
end)

t.test("a polygon that crosses itself fills both loops", function()
  local bow = outline.polygon { { 0, 0 }, { 4, -3 }, { 4, 0 }, { 0, -3 } }
  t.equal(chart(bow, 4, 2):sub(6), "####")
  assert(not hit_at(bow:extrude(1, { bevel = 0.2 }), 2, -0.5))
end)

t.test("squares that meet at edges and corners make a closed solid", function()
  math.randomseed(1)
  for _ = 1, 20 do
    local data, rows = "", {}
    for y = 1, 12 do
      rows[y] = ""
      for x = 1, 12 do
        local is_filled = math.random() < 0.7
        rows[y] = rows[y] .. (is_filled and "#" or ".")
        if is_filled then data = data .. ("M%d %dh-1v-1h1z"):format(x, y) end
      end
    end
    local flat = outline.path(data)
    t.equal(chart(flat, 12, 12), table.concat(rows, " "))
    assert(flat:rotate(math.random(0, 8) * 15):extrude(1, { bevel = 0.1 }) - sphere(0, 1))
  end
end)

t.test("random polygons that cross, touch and retrace themselves fill what they wind around", function()
  math.randomseed(2)
  for _ = 1, 40 do
    local points = {}
    for i = 1, 12 do points[i] = { math.random(0, 5), math.random(0, 5) } end
    local solid = outline.polygon(points):extrude(1, { bevel = 0.1 })
    assert(solid - sphere(0, 1))
    for _ = 1, 50 do
      local x, y, turn = 5 * math.random(), 5 * math.random(), 0
      for i, from in ipairs(points) do
        local to = points[i % #points + 1]
        local a, b = vec3(from[1] - x, from[2] - y, 0), vec3(to[1] - x, to[2] - y, 0)
        turn = turn + math.atan(a:cross(b).z, a:dot(b))
      end
      t.equal(hit_at(solid, x, y) ~= nil, math.abs(turn) > math.pi)
    end
  end
end)

t.test("a scribble that is too tangled for mitres takes a bevel", function()
  local scribble = outline.path "M4 0L1 3 0 1 4 4V1zM2 4V6L5 4V1L2 4 3 5zM2 5L4 1 1 6V1L2 2 6 1zM3 2L7 0 4 6V1L5 7 0 1z"
  local solid = scribble:extrude(1, { bevel = 0.25 })
  t.near(select(2, solid:bounds()), { 7, 0, 1 })
  assert(solid - sphere(0, 1))
end)

t.test("a hole may touch the middle of an edge", function()
  t.equal(chart(outline.rectangle(6, 4):translate(3, -2) - outline.path("M3 0l2 3H1z"), 6, 4),
    "###### ##..## #....# ######")
end)

t.test("curves shade smoothly, corners sharply, and uv spans the face", function()
  local half = (outline.circle(1) & outline.rectangle(2, 2):translate(1, 0)):extrude(1)
  for _, y in ipairs { 0.123, 0.5, -0.9 } do
    t.near(half:hit(ray(vec3(5, y, 0.5), vec3.left)).normal, { math.sqrt(1 - y * y), y, 0 }, 0.002)
    t.near(half:hit(ray(vec3(-5, y, 0.99), vec3.right)).normal, vec3.left, 1e-4)
  end
  local hit = hit_at(half, 0.25, 0.5)
  t.near({ hit.u, hit.v, hit.point.z }, { 0.25, 0.75, 1 }, 1e-4)
  local slab = outline.rectangle(4, 4):extrude(2, { bevel = 0.5 })
  t.near(hit_at(slab, 1.8, 0.3).normal, { 0.6, 0, 0.8 }, 0.01)
  t.near(hit_at(slab, 1.4, 1.4).normal, { 0, 0, 1 }, 1e-4)
end)

t.test("SVG: shapes, transforms and units", function()
  spans(svg '<ellipse cx="5" cy="4" rx="3" ry="2"/>', 2, -6, 8, -2)
  spans(svg '<g transform="translate(10) scale(2,3)"><polyline points="0,0 2,0 2,1" transform="rotate(90 2 0)"/></g>',
    12, 0, 14, 6)
  spans(svg '<rect width="1in" height="3pt" transform="matrix(1 0 0 1 5 0)skewX(45)"/>', 5, -4, 105, 0)
  spans(svg('<circle cx="15" cy="5" r="5"/>', 'width="50.8mm" height="25.4mm" viewBox="10 0 10 10"'), 48, -96, 144, 0)
  spans(svg('<rect x="-5" width="50" height="50%"/>', 'width="100%" viewBox="0 0 8 8"'), 0, -4, 8, 0)
  t.equal(chart(svg '<rect width="4" height="4" rx="2"/>', 4, 2), ".kk. kkkk")
  spans(svg '<path d="M1 1H5" stroke="red" stroke-width="2" stroke-linecap="square"/>', 0, -2, 6, 0)
  t.equal(chart(svg '<rect x=".5" y=".5" width="2" height="2" fill="none" stroke="red"/>', 3, 3), "rrr r.r rrr")
end)

t.test("SVG: as Inkscape saves it", function()
  local drawing = svg([[<sodipodi:namedview inkscape:zoom="1"/><defs><rect id="dot" width="1" height="1"/>
    <symbol id="s" viewBox="0 0 10 10"><rect width="10" height="10"/></symbol></defs>
    <g inkscape:label="Ebene ü" style="fill:#ff0000;stroke:none">
      <path d="m 0,0 h 3 v 3 h -3 z m 1,1 h 1 v 1 h -1 z" fill="blue" style="fill:inherit;fill-rule:evenodd"/>
      <use xlink:href="#dot" x="2" fill="lime"/><use xlink:href="#s" x="3" y="1" width="2" height="2" fill="#00f"/>
    </g><g style="display:none"><rect width="9" height="9"/></g>]], nil, '\u{FEFF}<?xml version="1.0"?>\r\n')
  t.equal(chart(drawing, 5, 3), "rrg.. r.rbb rrrbb")
  t.equal(chart(drawing - outline.path("M0 2h9v1h-9z") | outline.path("M0 0h1v1h-1z"), 5, 3), "#rg.. r.rbb .....")
  local glass = material.dielectric(1.5)
  local whole = drawing:extrude(1, { material = glass })
  local exit = whole:hit(ray(vec3(2.5, -2.5, 0.5), vec3.right))
  t.near(exit.point.x, 5, 1e-4)
  assert(exit.material == glass)
end)

t.test("SVG: as Illustrator saves it", function()
  t.equal(chart(svg([=[<style type="text/css"><![CDATA[ /* { */ .st0,.st1{fill:#F00;}
      #top{fill:rgb(0,0,100%)} .st1{fill:hsl(120,100%,50%)} g .st2{display:none;} ]]></style>
    <switch><foreignObject requiredExtensions="&ns;"/><g><rect class="st0" width="4" height="1" fill="blue"/>
      <rect class="x st1" x="1" width="3" height="1"/><rect id="top" class="st1" x="2" width="1" height="1"/>
      <rect class="st2" width="9" height="9"/></g><rect width="9" height="9"/></switch>]=], 'xmlns:x="&ns;"',
    '<?xml version="1.0" encoding="iso-8859-1"?><!DOCTYPE svg [<!ENTITY ns "ns.adobe">]><!-- \xFC -->'), 5, 1), "rgbg.")
end)

t.test("SVG: as Figma saves it", function()
  t.equal(chart(svg([[<g clip-path="url(#clip0)"><path d="M0 0H9V9H0V0Z" fill="#0000FF"/><circle r="9"/></g>
    <defs><clipPath id="clip0"><rect width="2" height="1" fill="white" transform="translate(1)"/></clipPath></defs>]],
    'width="4" height="2" viewBox="0 0 4 2" fill="none"'), 4, 2), ".bb. ....")
end)

t.test("SVG: masks, as Figma makes of a stroke inside or outside, and of a layer", function()
  local function masked(mask)
    local frame = '<path d="M1 1H4V4H1Z" stroke="red" stroke-width="2" mask="url(#m)"/>'
    return chart(svg(mask .. frame, 'fill="none"'), 5, 3)
  end
  local square = '<path d="M1 1H4V4H1Z"/></mask>'
  t.equal(masked('<mask id="m" fill="white">' .. square), "..... .rrr. .r.r.")
  t.equal(masked('<mask id="m" fill="black"><rect fill="white" width="5" height="5"/>' .. square), "rrrrr r...r r...r")
  t.equal(masked('<mask id="m" style="mask-type:alpha" fill="#111">' .. square), "..... .rrr. .r.r.")
  t.equal(masked('<mask id="m"><image/></mask>'), "rrrrr rrrrr rr.rr")
end)

t.test("SVG: shadows and highlights do not hide the drawing", function()
  local faint = [[<linearGradient id="g">
    <stop stop-color="#fff" stop-opacity=".8"/><stop stop-opacity="0"/></linearGradient>
    <rect width="1" height="2" fill="url(#g)"/><rect x="1" width="1" height="2" fill="lime" fill-opacity=".2"/>
    <g opacity=".7"><rect x="2" width="1" height="2" opacity=".7"/></g>]]
  t.equal(chart(svg('<rect width="3" height="1" fill="red" opacity=".9"/>' .. faint), 3, 2), "rrr ...")
  t.equal(chart(svg(faint), 3, 2), "#gk #gk")
end)

t.test("SVG: one warning names what is left out", function()
  t.write("b.svg", '<svg><text>a</text><image/><text/><circle r="1" filter="url(#f)"/><use id="u" href="#u"/></svg>')
  t.equal(t.succeeds([[-e 'for _ = 1, 2 do outline.svg("b.svg") end']]).err:match("^.-\n"),
    "rtlua: warning: left out of 'b.svg': text (convert it to paths), images, filters, uses of what it does not hold\n")
end)

-- From DejaVu Sans's tables, by fontTools.
local EM, LINE = 2048, 1901 + 483
local function sans(string, align) return outline.text { string, EM, font = "DejaVu Sans", align = align } end
local function same(a, b) assert(not ((a - b) | (b - a)):offset(-1):bounds(), "the outlines differ") end

t.test("text is kerned, and set in lines", function()
  spans(sans "I", 201, 0, 403, 1493)
  spans(sans "AV", 16, 0, 1401 - 131 + 1384, 1493)
  spans(sans "I\r\n\nII", 201, -2 * LINE, 604 + 403, 1493)
  spans(sans("II\nI", "right"), 201 - 1208, -LINE, 403 - 604, 1493)
  spans(sans("I", "center"), -101, 0, 101, 1493)
  t.near(select(2, text { "I", font = "DejaVu Sans" }:bounds()), { 403 / EM, 1493 / EM, 0.2 })
end)

t.test("text is shaped, and runs right to left where it should", function()
  same(sans "fi", sans "\u{FB01}")
  same(sans "e\u{301}", sans "é")
  same(sans "\u{628}\u{628}", sans "\u{FE90}" | sans("\u{FE91}"):translate(2011, 0))
  same(sans "I\u{5E9}\u{5DC}", sans "I" | sans("\u{5DC}"):translate(604, 0) | sans("\u{5E9}"):translate(1768, 0))
  same(sans "\u{5E9}I", sans "I" | sans("\u{5E9}"):translate(604, 0))
end)

t.test("fonts are found by name or file, and lend each other glyphs", function()
  local bold = outline.text { "R", EM, font = "DejaVu Serif:bold" }
  same(bold, outline.text { "R", EM, font = "dejavu serif bold" })
  t.shell("cp /usr/share/fonts/*/dejavu*/DejaVuSerif-Bold.ttf mine.ttf")
  same(bold, outline.text { "R", EM, font = t.folder .. "/mine.ttf" })
  assert(outline.text { "\u{5E9}", font = t.folder .. "/mine.ttf" }:bounds()) -- which has no Hebrew
end)

t.test("a style picks a face of a collection", function()
  local faces, header, offset = {}, string.pack(">c4I4I4", "ttcf", 0x10000, 2), 20
  for i, name in ipairs { "Serif", "Sans-Bold" } do
    t.shell(("cp /usr/share/fonts/*/dejavu*/DejaVu%s.ttf face.ttf"):format(name))
    local face = t.read("face.ttf")
    local tables_end = 12 + 16 * string.unpack(">I2", face, 5)
    local tables = face:sub(13, tables_end):gsub("(........)(....)(....)", function(tag, start, length)
      return tag .. string.pack(">I4", string.unpack(">I4", start) + offset) .. length
    end)
    faces[i] = face:sub(1, 12) .. tables .. face:sub(tables_end + 1)
    header, offset = header .. string.pack(">I4", offset), offset + #face
  end
  t.write("two.ttc", header .. table.concat(faces))
  local function letter(font) return outline.text { "R", EM, font = font } end
  same(letter(t.folder .. "/two.ttc"), letter "DejaVu Serif")
  same(letter(t.folder .. "/two.ttc:bold"), letter "DejaVu Sans:bold")
  same(letter(t.folder .. "/two.ttc:DejaVu Sans"), letter "DejaVu Sans:bold")
  t.raises("no style 'thin': it has Book, Bold", letter, t.folder .. "/two.ttc:thin")
end)

t.test("a family without a bold or an italic is thickened or slanted", function()
  t.shell("mkdir one && cp /usr/share/fonts/*/dejavu*/DejaVuSans.ttf one")
  t.write("one.conf", (([[<fontconfig><dir>@/one</dir><cachedir>@/cache</cachedir>
    <include>/etc/fonts/conf.d/90-synthetic.conf</include></fontconfig>]]):gsub("@", t.folder)))
  local function right_edge(style)
    t.write("edge.lua", ('print(select(2, outline.text { "II", 2048, font = "%s" }:bounds()).x)'):format(style))
    return tonumber(t.shell('FONTCONFIG_FILE="$PWD/one.conf" "$RTLUA" edge.lua').out)
  end
  t.near(right_edge "DejaVu Sans:italic", 604 + 403 + 0.2 * 1493, 0.1)
  t.near(right_edge "DejaVu Sans:bold", 604 + 403 + 2 * EM / 32, 0.1)
end)

t.test("a long text's letters stand where a short one's would", function()
  local page = text { ("I"):rep(300), EM, 1, font = "DejaVu Sans" }
  assert(hit_at(page, 299 * 604 + 202, 5) and not hit_at(page, 299 * 604 + 200, 5))
end)

t.test("--resume notices another font in the same file", function()
  local run = [[--resume -e 'render { text { "I", font = "f.ttf" }, width = 4, samples = 1, output = "a.png" }']]
  for _, step in ipairs { { "Sans", true }, { "Sans", false }, { "Serif", true } } do
    t.shell(("cp /usr/share/fonts/*/dejavu*/DejaVu%s.ttf f.ttf"):format(step[1]))
    t.equal(t.succeeds(run).err:find("wrote a.png") ~= nil, step[2])
  end
end)

t.test("bad input is refused by name", function()
  t.raises("the font 'No Such Face' is not installed", text, { "a", font = "No Such Face" })
  t.raises("unknown style, ':blod'", text, { "a", font = "serif:blod" })
  t.raises("cannot read 'gone.ttf'", text, { "a", font = "gone.ttf" })
  t.write("bad.otf", "OTTO")
  t.raises("it is not a font", text, { "a", font = t.folder .. "/bad.otf" })
  t.raises("U+10FFFF", text, "\u{10FFFF}")
  t.raises("not UTF-8 at byte 4", text, "caf\xE9")
  t.raises("'align' must be", text, { "a", align = "middle" })
  t.raises("'bevel'", text, { "a", bevel = -1 })
  t.raises("from character 6", outline.path, "M0 0 L1 x")
  t.raises("points[2] must be a pair", outline.polygon, { { 0, 0 }, { 1 }, { 1, 1 } })
  t.raises("an outline on each side", function() return outline.circle(1) - 1 end)
  t.raises("damaged at line 2", svg, "\n<g>")
  local bomb = '<g id="0"/>'
  for i = 1, 30 do bomb = bomb .. ('<g id="%d"><use href="#%d"/><use href="#%d"/></g>'):format(i, i - 1, i - 1) end
  t.raises("it draws too much", svg, bomb)
end)

t.finish()
