// The server holds all the state. Each part of the page shows its share, and sends back choices.
import { showDisplay } from "./display.js";
import { showTimeline } from "./timeline.js";
import { showPicture } from "./picture.js";
import { showProbe } from "./probe.js";
import { showOffline, showReport } from "./report.js";
import { follow } from "./server.js";
import { showCamera } from "./steering.js";

const PARTS = [showPicture, showReport, showDisplay, showCamera, showTimeline, showProbe];

follow((state) => PARTS.forEach((show) => show(state)), showOffline);
