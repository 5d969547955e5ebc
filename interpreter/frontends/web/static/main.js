import { showHall } from "./hall.js";
import { showTable } from "./table.js";

// Keys stay in the fragment, which a browser never sends or logs.
const keys = new URLSearchParams(location.hash.slice(1));
if (keys.has("hall")) sessionStorage.hall = keys.get("hall");
addEventListener("hashchange", () => location.reload());

if (keys.has("table")) showTable(keys.get("table"));
else showHall(sessionStorage.hall ?? "");
