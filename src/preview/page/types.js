// What the server sends (see state.c). Only the type checker reads this file.

/** @typedef {number[]} Vector */

/**
 * @typedef {object} Camera
 * @property {Vector} lookfrom
 * @property {Vector} lookat
 * @property {Vector} vup
 * @property {"vfov" | "hfov" | "fov" | "ortho" | "panorama"} view what `span` is
 * @property {number} span
 * @property {number} defocus_angle
 * @property {number} focus_dist
 * @property {Vector} shift
 * @property {number} pixel_aspect
 */

/**
 * @typedef {object} Pass
 * @property {string} name "picture" for the light
 * @property {string} title
 * @property {string} channels a letter for each
 * @property {"amounts" | "vectors" | "ids"} values
 */

/**
 * @typedef {object} Picture
 * @property {number} number counts up whenever the pixels change
 * @property {boolean} fresh whether it comes from the script as last saved
 * @property {number} frame
 * @property {string} pass
 * @property {number} width
 * @property {number} height
 * @property {boolean} coarse
 * @property {number} samples
 * @property {boolean} done
 * @property {boolean} denoise whether that is wanted
 * @property {boolean} denoised
 * @property {number} exposure
 * @property {boolean} exposed whether that is the viewer's
 * @property {string} remark
 * @property {boolean} moved whether the camera is the viewer's
 * @property {Camera} [camera] absent for an image that the script saved without rendering
 */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {string} name
 * @property {boolean} running
 * @property {string} problem
 * @property {string} log
 * @property {number} frames
 * @property {number} frame the one that is wanted, which the picture may not have reached
 * @property {Pass[]} passes
 * @property {Picture} [picture]
 * @property {number} connection added by the page: counts up when the server may be a new one
 * @property {string} refusal added by the page: why the last choice was not taken
 */

export {};
