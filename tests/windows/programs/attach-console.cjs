// Windows gives a process on a pseudoconsole that console's standard handles. Wine gives it none, so this opens them.
const { spawnSync } = require('node:child_process')
const { openSync } = require('node:fs')

const [program, ...args] = process.argv.slice(2)
const [input, output] = ['CONIN$', 'CONOUT$'].map((name) => openSync(`\\\\.\\${name}`, 'r+'))
process.exitCode = spawnSync(program, args, { stdio: [input, output, output] }).status ?? 1
