import { Hall } from "./hall.js";
import { Table } from "./table.js";

// Keys stay in the fragment, which a browser never sends or logs.
const keys = new URLSearchParams(location.hash.slice(1));
const [hall, table] = [keys.get("hall"), keys.get("table")];
if (hall) sessionStorage.hall = hall;
addEventListener("hashchange", () => location.reload());

if (table !== null) new Table(table);
else new Hall(sessionStorage.hall ?? "").open();
