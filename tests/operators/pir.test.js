import { testDialect } from "./suite.js";

testDialect("pir");
