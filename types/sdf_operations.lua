---@meta _

---A distance function, or a list of them.
---@alias Solids Distance|(Solids|false)[]

---@class SmoothSolids
---@field [integer] Solids|false|number
---@field radius? number

---All that is in any of the solids.
---@param ... Solids|false
---@return Distance
function sdf.union(...) end

---All that is in any of the solids, with a fillet. Its radius comes last.
---@param ... Solids|SmoothSolids|false|number
---@return Distance
function sdf.smooth_union(...) end

---All that is in each of the solids.
---@param ... Solids|false
---@return Distance
function sdf.intersection(...) end

---All that is in each of the solids, with a fillet. Its radius comes last.
---@param ... Solids|SmoothSolids|false|number
---@return Distance
function sdf.smooth_intersection(...) end

---The first solid without the others.
---@param ... Solids|false
---@return Distance
function sdf.difference(...) end

---The first solid without the others, with a fillet. Its radius comes last.
---@param ... Solids|SmoothSolids|false|number
---@return Distance
function sdf.smooth_difference(...) end

---Grown by `radius`, which rounds its edges.
---@param solid Distance
---@param radius number
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: number?, solid: Distance?, radius: number?}): Distance
function sdf.round(solid, radius) end

---A wall with the old surface in its middle.
---@param solid Distance
---@param thickness number
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: number?, solid: Distance?, thickness: number?}): Distance
function sdf.shell(solid, thickness) end

---@class sdf.blend.fields
---@field [1] Distance?
---@field [2] Distance?
---@field [3] number?
---@field a? Distance
---@field b? Distance
---@field t? number

---A morph: `a` where `t` is 0, and `b` where it is 1.
---@param a Distance
---@param b Distance
---@param t number
---@return Distance
---@overload fun(fields: sdf.blend.fields): Distance
function sdf.blend(a, b, t) end

---The solid in another place.
---@param solid Distance
---@param offset Vector
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: Vector?, solid: Distance?, offset: Vector?}): Distance
function sdf.translate(solid, offset) end

---@class sdf.rotate.fields
---@field [1] Distance?
---@field [2] Vector?
---@field [3] number?
---@field solid? Distance
---@field axis? Vector
---@field degrees? number

---Turned about an axis through the origin.
---@param solid Distance
---@param axis Vector
---@param degrees number
---@return Distance
---@overload fun(fields: sdf.rotate.fields): Distance
function sdf.rotate(solid, axis, degrees) end

---Scaled by one factor, or by one for each axis.
---@param solid Distance
---@param factor Vector|number
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: (Vector|number)?, solid: Distance?, factor: (Vector|number)?}): Distance
function sdf.scale(solid, factor) end

---The solid, and its reflection in a plane through the origin. The normal is +x by default.
---@param solid Distance
---@param normal? Vector
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: Vector?, solid: Distance?, normal: Vector?}): Distance
function sdf.mirror(solid, normal) end

---Turned about the y axis by so much for each unit of height.
---@param solid Distance
---@param degrees number
---@return Distance
---@overload fun(fields: {[1]: Distance?, [2]: number?, solid: Distance?, degrees: number?}): Distance
function sdf.twist(solid, degrees) end

---@class sdf.repeated.fields
---@field [1] Distance?
---@field [2] (Vector|number)?
---@field [3] (Vector|number)?
---@field solid? Distance
---@field spacing? Vector|number
---@field count? Vector|number

---A grid of copies about the origin, endless without `count`. A spacing of 0 leaves that axis alone.
---@param solid Distance
---@param spacing Vector|number
---@param count? Vector|number
---@return Distance
---@overload fun(fields: sdf.repeated.fields): Distance
function sdf.repeated(solid, spacing, count) end

---@class sdf.around.fields
---@field [1] Distance?
---@field [2] number?
---@field [3] Vector?
---@field solid? Distance
---@field count? number
---@field axis? Vector

---Copies at equal angles about an axis through the origin, by default +y.
---@param solid Distance
---@param count number
---@param axis? Vector
---@return Distance
---@overload fun(fields: sdf.around.fields): Distance
function sdf.around(solid, count, axis) end
