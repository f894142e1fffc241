-- What tools/run and tools/test do before they build.
local t = require "harness"

-- The lines are those of each system's own /etc/os-release.
local function on_system(release)
  t.write("os-release", release)
  t.write("bin/dpkg-query", "#!/bin/sh\n")
  t.write("bin/sudo", '#!/bin/sh\nexec "$@"\n')
  t.write("bin/apt-get", "#!/bin/sh\necho apt-get ran\n")
  return t.shell(([[chmod +x bin/*; bash -euc 'source "$0"; os_release=os-release; need_packages libspng-dev' %s]])
    :format(t.quote(t.root .. "/tools/common.sh")))
end

t.test("a system that lacks the libraries is refused by name, before apt runs", function()
  for name, rest in pairs {
    ["Debian GNU/Linux 11 (bullseye)"] = "VERSION_CODENAME=bullseye\n",
    ["Ubuntu 22.04.4 LTS"] = "VERSION_CODENAME=jammy\nUBUNTU_CODENAME=jammy\n",
    ["Linux Mint 21.3"] = "VERSION_CODENAME=virginia\nUBUNTU_CODENAME=jammy\n",
  } do
    local run = on_system(('PRETTY_NAME="%s"\n%s'):format(name, rest))
    t.equal(run.status, 1)
    t.contains(run.err, name .. " is too old")
    t.contains(run.err, "Debian 12")
    assert(not run.err:find("apt-get", 1, true))
  end
end)

t.test("a newer or unknown one gets its packages", function()
  for _, release in ipairs { "VERSION_CODENAME=bookworm\n", "UBUNTU_CODENAME=noble\n", "ID=debian\n" } do
    local run = on_system(release)
    t.equal(run.status, 0)
    t.contains(run.err, "apt-get ran")
  end
end)

t.finish()
