-- What the preview shows, how it is steered, who may ask, and how it ends.
local t = require "harness"
local start = require "previews"

local BALL = [[
  render { world = sphere({ 0, 0, -3 }, 1, material.lambertian { 0.25, 0.5, 0.75 }):tag(7),
    width = 201, height = 101, samples = 2, camera = camera { vfov = 60 }, %s }]]

local function finished(preview, condition)
  return preview:wait(function(state) return state.picture.done and condition(state.picture) end).picture
end

t.test("the finished picture is the one that a run writes, and no file is written", function()
  t.write("a.lua", BALL:format [[transparent = true, exposure = 1, tonemap = "agx", passes = { "id" },
    output = { "out/a.png", "-" }]] .. ':save("b.png") json.save("c.json", {})')
  local words = "a.lua --width 150 -s 1 --seed 5 --stats stats.json"
  local preview <close> = start(words)
  t.equal(preview:shows().picture.samples, 1)
  t.equal(t.files(), "a.lua")
  t.succeeds(words)
  local written = image.load(t.folder .. "/out/a.png")
  for _, name in ipairs { "image.png", "view.png" } do
    local shown = preview:image(name)
    t.equal(shown.width, 150)
    t.equal(t.difference(shown, written), 0)
    t.equal(select(2, shown:get(1, 1)), 0)
  end
end)

t.test("the backdrop and the effects are shown, and the viewer's exposure leaves the backdrop alone", function()
  t.write("a.lua", BALL:format [[backdrop = "#203050", tonemap = "agx",
    effects = { effect.bloom(), effect.overlay(image(9, 9), 190, 90) }]])
  local preview <close> = start("a.lua")
  preview:shows()
  t.succeeds("a.lua")
  t.equal(t.difference(preview:image(), image.load(t.folder .. "/a.png")), 0)
  preview:set("exposure=-3")
  t.near(preview:image():get(1, 1), color "#203050")
end)

t.test("passes, focus and the camera", function()
  t.write("a.lua", BALL:format(""))
  local preview <close> = start("a.lua")
  preview:shows()
  for pass, centre in pairs { depth = 2, normal = { 0, 0, 1 }, albedo = { 0.25, 0.5, 0.75 }, id = 7 } do
    preview:set("pass=" .. pass)
    finished(preview, function(picture) return picture.pass == pass end)
    local value = preview:pixel(100, 50)
    t.near(type(centre) == "number" and value.x or value, centre, 0.02)
  end
  preview:set("pass=depth&focus=100,50")
  t.near(finished(preview, function(picture) return picture.moved end).camera.focus_dist, 2, 1e-3)
  t.equal(preview:pixel(0, 0), false)

  preview:set("camera=0,0,2,0,0,-3,0,1,0,60,0,5")
  preview:wait(function() return math.abs(preview:pixel(100, 50).x - 4) < 1e-3 end)
  t.write("a.lua", BALL:format("seed = 1"))
  t.equal(preview:shows().picture.camera.lookfrom[3], 2)
  t.write("a.lua", (BALL:format(""):gsub("60", "50")))
  t.equal(preview:shows().picture.moved, false)
end)

t.test("exposure changes the picture and not its values", function()
  local preview <close> = start("-e 'render { width = 1, height = 1, background = 0.125 }'")
  preview:shows(0.125)
  preview:set("exposure=2")
  t.near(preview:image():get(1, 1), 0.5, 0.01)
  t.near(preview:pixel(), 0.125)
  preview:set("exposure=script")
  t.near(preview:image():get(1, 1), 0.125, 0.01)
end)

t.test("only the frame in view is traced", function()
  local video = [[animate { frames = %d, width = 8, scene = function(_, frame)
    return { background = frame, samples = (frame == 1 or frame %% 100 == 0) and 1 or 1e9 } end }]]
  t.write("a.lua", video:format(1000))
  local preview <close> = start("a.lua")
  t.equal(preview:shows(1).frames, 1000)
  preview:set("frame=700")
  t.equal(preview:shows(700).picture.frame, 700)
  t.write("a.lua", video:format(200))
  t.equal(preview:shows(200).frame, 200)
  t.equal(t.files(), "a.lua")
end)

t.test("a script without a frame shows what it saves last", function()
  t.write("a.lua", [[image(1, 1):save("first.png")
    local sheet = image(8, 2)
    sheet:paste(render { width = 2, height = 2, background = 0.5, output = false }, 1, 1)
    sheet:save("sheet.png") sheet:set(1, 1, 9)]])
  local preview <close> = start("a.lua")
  local picture = preview:shows(0.5).picture
  t.equal(picture.width, 8)
  t.equal(picture.number, 1)
  t.equal(t.files(), "a.lua")
end)

t.test("only the preview's own page may ask, and only for what is built in", function()
  t.write("a.lua", BALL:format(""))
  t.write("private.html", "private")
  local preview <close> = start("a.lua")
  preview:shows()
  local own = preview.url:sub(1, -2)
  for _, case in ipairs {
    { 200, "" }, { 200, "state", "-H 'Host: localhost:99'" }, { 200, "", "-H 'Sec-Fetch-Site: cross-site'" },
    { 200, "state", "-H 'Sec-Fetch-Site: same-origin' -H 'Origin: " .. own .. "'" },
    { 403, "", "-H 'Host: other.example'" }, { 403, "state", "-H 'Host: localhost.example'" },
    { 403, "state", "-H 'Host: 127.0.0.1:1@other.example'" }, { 403, "state", "-0 -H Host:" },
    { 403, "state", "-H 'Origin: null'" }, { 403, "state", "-H 'Origin: http://127.0.0.1:1'" },
    { 403, "set?exposure=3", "-X POST -H 'Origin: http://other.example'" },
    { 403, "image.png", "-H 'Sec-Fetch-Site: cross-site'" }, { 403, "state", "-H 'Sec-Fetch-Site: same-site'" },
    { 404, "a.lua" }, { 404, "private.html" }, { 404, "../" .. t.folder:match("[^/]*$") .. "/private.html" },
    { 404, "%2e%2e/private.html" }, { 404, t.folder .. "/private.html" },
    { 404, "set?exposure=3" }, { 405, "state", "-X DELETE" },
    { 400, "value?x=201&y=0" }, { 400, "value" }, { 400, "set?exposure=nan", "-X POST" },
    { 400, "set?frame=0", "-X POST" }, { 400, "set?pass=x", "-X POST" }, { 400, "set?camera=1,2", "-X POST" },
    { 400, "set?camera=0,0,0,0,0,0,0,1,0,60,0,1", "-X POST" }, { 400, "set?other", "-X POST" },
  } do
    local name = case[2] .. " " .. (case[3] or "") .. ": "
    t.equal(name .. select(2, preview:ask(case[2], case[3])), name .. case[1])
  end
  t.equal(preview:json("state").picture.exposure, 0)
  local port = tonumber(own:match("%d+$"))
  t.contains(t.read("/proc/net/tcp"), ("0100007F:%04X 00000000:0000 0A"):format(port)) -- listening, on 127.0.0.1
  t.fails("a.lua --preview=" .. port, ("port %d is already in use"):format(port))
end)

t.test("clients that stall or hang up, and a run that stops halfway through a picture, block nothing", function()
  t.write("a.lua", "render { width = 1000, samples = 1e9 }")
  local preview <close> = start("a.lua -j 1")
  preview:wait(function(state) return state.picture and not state.picture.coarse end)
  t.write("clients", [[
    exec 3<>/dev/tcp/127.0.0.1/$1 4<>/dev/tcp/127.0.0.1/$1 5<>/dev/tcp/127.0.0.1/$1
    printf 'GET /sta' >&3
    printf 'GET /image.png HTTP/1.1\r\nHost: localhost\r\n\r\n' >&4
    printf 'GET /image.png HTTP/1.1\r\nHost: localhost\r\n\r\n' >&5
    exec 5>&-
    curl -q -s --noproxy '*' -m "$2" "http://127.0.0.1:$1/state"]])
  t.contains(t.shell(("bash clients %s %d"):format(preview.url:match("(%d+)/$"), t.patience)).out, '"version"')
  local run = tonumber(preview:children())
  t.shell(("kill -STOP %d; %s; kill -STOP %d; kill -CONT %d")
    :format(preview.id, t.wait_until(("grep -qs pipe_w /proc/%d/task/*/wchan || [ $n -gt 150 ]"):format(run)),
      run, preview.id))
  t.write("a.lua", "render { width = 8, background = 1 }")
  preview:shows(1)
end)

t.test("no process outlives the server, however that ends", function()
  local waits = "os.execute('echo $$ >%s; echo started; exec sleep 600')"
  local function has_started(state) return state.log == "started\n" and state.picture end
  for signal, status in pairs { INT = 130, HUP = 130, KILL = 9 } do
    t.write("a.lua", "render { width = 8 } " .. waits:format("paused"))
    local preview <close> = start("a.lua")
    preview:wait(has_started)
    t.write("a.lua", waits:format("newest"))
    preview:wait(function(state) return state.run > 1 and has_started(state) end)
    local ids = preview:children() .. t.read("paused") .. t.read("newest")
    t.equal(preview:stop(signal), status)
    local is_alive = "grep -qs '^State:.[^ZX]'" .. ids:gsub("%s*(%d+)%s*", " /proc/%1/status")
    t.shell(t.wait_until("! " .. is_alive))
    t.equal(t.shell(is_alive .. " && echo alive").out, "")
  end
end)

t.test("a preview needs a file and a port", function()
  t.fails("--preview=0 missing.lua", "cannot open missing.lua")
  t.equal(t.rtlua("--preview=0 -").status, 2)
  t.equal(t.rtlua("--preview=70000 a.lua").status, 2)
end)

t.finish()
