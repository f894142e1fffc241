---@meta _

---A colour for the point `p` with the normal `n`, both in the coordinates of the shape's constructor.
---@alias Pattern fun(p: Vec3, n: Vec3, u: number, v: number): Color

---@alias Paint Color|Texture|Pattern

---As the only argument. A table there is read as the fields.
---@alias LonePaint AnyVec3|number|string|Texture|Pattern

---A number. A texture or a function gives the mean of its three channels.
---@alias Amount number|Texture|Pattern

---How a surface scatters and gives off light. A field that this kind of material lacks is nil.
---@class Material
---@field color Vec3|Texture
---@field albedo Vec3|Texture
---@field tint Vec3|Texture
---@field emit Vec3|Texture
---@field sides integer
---@field fuzz number|Texture
---@field metallic number|Texture
---@field roughness number|Texture
---@field ior number|Texture
---@field transmission number|Texture
---@field coat number|Texture
---@field coat_roughness number|Texture
---@field alpha number|Texture
---@field translucency number|Texture
---@field dispersion number|Texture
---@field subsurface Vec3
---@field specular number|Texture
---@field specular_color Vec3|Texture
---@field sheen Vec3|Texture
---@field sheen_roughness number|Texture
---@field anisotropy number|Texture
---@field anisotropy_angle number|Texture
---@field iridescence number|Texture
---@field iridescence_thickness number|Texture
---@field iridescence_ior number|Texture
---@field coat_normal Texture?
---@field normal Texture?
---@field bump Texture?
---@field thin boolean
---@field priority integer
---@field absorb Vec3
---@field absorb_distance number
---@field reflect number|Texture
---@field fade number
---@field a Material
---@field b Material
---@field amount number|Texture
local Material = {}

---A copy in which these are replaced. `false` takes a map away.
---@param changes table<string, any>
---@return Material
function Material:with(changes) end

---The kinds of surface.
---@class rtlua.material
material = {}

---Matte.
---@param albedo LonePaint
---@return Material
---@overload fun(fields: {[1]: Paint?, albedo: Paint?}): Material
function material.lambertian(albedo) end

---@class material.metal.fields
---@field [1] Paint?
---@field [2] Amount?
---@field albedo? Paint
---@field fuzz? Amount From 0, the default, to 1.

---A mirror, blurred by its fuzz.
---@param albedo LonePaint
---@param fuzz? Amount From 0, the default, to 1.
---@return Material
---@overload fun(albedo: Paint, fuzz: Amount): Material
---@overload fun(fields: material.metal.fields): Material
function material.metal(albedo, fuzz) end

---@class material.dielectric.fields
---@field [1] Amount?
---@field [2] Paint?
---@field ior? Amount Relative to the surroundings. Default 1.5.
---@field tint? Paint Filters light at each crossing of the surface.
---@field dispersion? Amount 20 over the Abbe number: 0.36 for diamond. Default 0.
---@field priority? integer Where clear solids overlap, the higher one fills the overlap. Default 0.
---@field absorb? Color What white light has become after `absorb_distance` inside. Default 1.
---@field absorb_distance? number In the world's units. Default 1.

---Glass.
---@param ior? Amount Relative to the surroundings. Default 1.5.
---@param tint? Paint Filters light at each crossing of the surface.
---@return Material
---@overload fun(ior: Amount, options: material.dielectric.fields): Material
---@overload fun(fields: material.dielectric.fields): Material
function material.dielectric(ior, tint) end

---@class material.principled.fields
---@field [1] Paint?
---@field [2] Amount?
---@field [3] Amount?
---@field [4] Amount?
---@field [5] Amount?
---@field [6] Amount?
---@field [7] Paint?
---@field [8] Amount?
---@field [9] (Texture|Pattern)?
---@field [10] (Texture|Pattern)?
---@field color? Paint Default 0.8.
---@field metallic? Amount 1 for metal. Default 0.
---@field roughness? Amount From 0 to 1. Default 0.5.
---@field ior? Amount From 1 to 4. Default 1.5.
---@field transmission? Amount 1 for glass. Default 0.
---@field coat? Amount 1 for a layer of clear varnish. Default 0.
---@field emit? Paint Radiance that it gives off.
---@field alpha? Amount The share of rays that meet the surface. Default 1.
---@field normal? Texture|Pattern A tangent-space normal map.
---@field bump? Texture|Pattern A height along the normal, in the shape's units.
---@field coat_roughness? Amount Default 0.03.
---@field thin? boolean Makes the glass a thin wall, which bends no light.
---@field translucency? Amount The share of the diffuse light that leaves on the far side. Default 0.
---@field dispersion? Amount 20 over the Abbe number: 0.36 for diamond. Default 0.
---@field subsurface? Color How far light travels under the surface, in the world's units. Default 0.
---@field specular? Amount A factor on all that non-metals reflect. Default 1.
---@field specular_color? Paint A factor on what they reflect head on. Default 1.
---@field sheen? Paint The colour of fibres that catch the light at grazing angles. Default 0.
---@field sheen_roughness? Amount Default 0.3.
---@field anisotropy? Amount Stretches highlights, as on brushed metal. Default 0.
---@field anisotropy_angle? Amount The direction of that, in degrees from +u toward +v. Default 0.
---@field iridescence? Amount 1 for a thin film, as of soap or oil. Default 0.
---@field iridescence_thickness? Amount In nanometres. Default 400.
---@field iridescence_ior? Amount From 1 to 4. Default 1.3.
---@field coat_normal? Texture|Pattern A normal map for the coat, which follows no other.
---@field priority? integer Where clear solids overlap, the higher one fills the overlap. Default 0.
---@field absorb? Color What white light has become after `absorb_distance` inside. Default 1.
---@field absorb_distance? number In the world's units. Default 1.

---Plastic, paint, metal and glass, smooth or rough: glTF's metallic-roughness model.
---@param color? LonePaint Default 0.8.
---@param metallic? Amount 1 for metal. Default 0.
---@param roughness? Amount From 0 to 1. Default 0.5.
---@param ior? Amount From 1 to 4. Default 1.5.
---@param transmission? Amount 1 for glass. Default 0.
---@param coat? Amount 1 for a layer of clear varnish. Default 0.
---@param emit? Paint Radiance that it gives off.
---@param alpha? Amount The share of rays that meet the surface. Default 1.
---@param normal? Texture|Pattern A tangent-space normal map.
---@param bump? Texture|Pattern A height along the normal, in the shape's units.
---@return Material
---@overload fun(color: Paint, options: material.principled.fields): Material
---@overload fun(fields: material.principled.fields): Material
function material.principled(color, metallic, roughness, ior, transmission, coat, emit, alpha, normal, bump) end

---Gives off this radiance, and reflects nothing.
---@param emit LonePaint
---@param sides? 1|2 With 1, only the front shines. Default 2.
---@return Material
---@overload fun(emit: Paint, sides: 1|2): Material
---@overload fun(fields: {[1]: Paint?, [2]: number?, emit: Paint?, sides: number?}): Material
function material.light(emit, sides) end

---The book's first diffuse model: all directions are equally likely.
---@param albedo LonePaint
---@return Material
---@overload fun(fields: {[1]: Paint?, albedo: Paint?}): Material
function material.hemisphere(albedo) end

---Unlit. Shows the normal as `(n + 1) / 2`.
---@return Material
---@overload fun(fields: {}): Material
function material.normal() end

---The camera and mirrors see this colour under any light. It is no lamp.
---@param color LonePaint
---@return Material
---@overload fun(fields: {[1]: Paint?, color: Paint?}): Material
function material.unlit(color) end

---@class material.mix.fields
---@field [1] Material?
---@field [2] Material?
---@field [3] Amount?
---@field a? Material
---@field b? Material
---@field amount? Amount The share of `b`, from 0 to 1.

---A blend of any two materials but shadow catchers.
---@param a Material
---@param b Material
---@param amount Amount The share of `b`, from 0 to 1.
---@return Material
---@overload fun(fields: material.mix.fields): Material
function material.mix(a, b, amount) end

---@class material.shadow_catcher.fields
---@field [1] Amount?
---@field [2] Amount?
---@field [3] number?
---@field reflect? Amount The share by which it mirrors things, but not the background. Default 0.
---@field roughness? Amount Blurs that. Default 0.1.
---@field fade? number Shadows fade toward the picture's edges, over this share of its shorter side. Default 0.

---Shows only the shadows that fall on it, and what it mirrors.
---@param reflect? Amount The share by which it mirrors things, but not the background. Default 0.
---@param roughness? Amount Blurs that. Default 0.1.
---@param fade? number Shadows fade toward the picture's edges, over this share of its shorter side. Default 0.
---@return Material
---@overload fun(fields: material.shadow_catcher.fields): Material
function material.shadow_catcher(reflect, roughness, fade) end
