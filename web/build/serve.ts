import { serveSite } from "./server";

console.log(`The playground is at ${(await serveSite(8000)).address}`);
