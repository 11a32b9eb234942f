import { testDialect } from "./suite.js";

testDialect("legacy");
