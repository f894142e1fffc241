rockspec_format = "3.0"
package = "rtlua"
version = "dev-1"

-- `luarocks make` builds the checkout that it is run in. For `luarocks install`, put a repository's URL here.
source = { url = "git+file://." }

description = {
  summary = "A fast CPU path tracer that you script in Lua",
  detailed = [[
Renders pictures, films and labelled data sets. Building needs CMake, pkg-config, and the headers of
libspng, TurboJPEG, libwebp, stb_image, Little CMS 2, OpenEXR, zlib, libdeflate, xxHash, cJSON, meshoptimizer,
Draco, Assimp, Expat, GEOS, FreeType, HarfBuzz, Fontconfig and FriBidi.
Video needs ffmpeg at run time.]],
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "command",
  build_command = [[
    cmake -S . -B build.luarocks -DRTLUA_COMMAND=OFF -DRTLUA_INSTALL=OFF -DRTLUA_MODULE=ON \
      -DRTLUA_LUA_HEADERS="$(LUA_INCDIR)" &&
    cmake --build build.luarocks --target rtlua_module --parallel "`getconf _NPROCESSORS_ONLN`"]],
  install = { lib = { rtlua = "build.luarocks/rtlua.so" } },
  copy_directories = { "examples", "types" },
}
