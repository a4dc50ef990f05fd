#!/usr/bin/env node
// CommonJS, since starting the ES module loader would add a third to every command's time.
// npm only warns about `engines`, and an older Node would report the bundle as a syntax error.
const MIN_NODE_MAJOR = 26
if (Number.parseInt(process.versions.node, 10) < MIN_NODE_MAJOR) {
  console.error(
    `Bori needs Node.js ${MIN_NODE_MAJOR} or later, but ${process.execPath} is ${process.version}. Install it from https://nodejs.org.`,
  )
  process.exit(1)
}
require('node:module').enableCompileCache()
require('../dist/node/cli.js')
