// Preloaded into the host. On SIGUSR2 it writes its longest event-loop stall since the last signal to $STALL_PATH.
const { writeFileSync } = require('node:fs')

// With `--no-window`, the command's own process is the host.
if (/host\.js$/.test(process.argv[1] ?? '') || process.argv.includes('--no-window')) {
  const readClocks = () => {
    const { user, system } = process.threadCpuUsage()
    return { wallMs: performance.now(), cpuMs: (user + system) / 1000 }
  }
  let previous = readClocks()
  let longest = { wallMs: 0, cpuMs: 0 }
  setInterval(() => {
    const current = readClocks()
    for (const clock of ['wallMs', 'cpuMs']) longest[clock] = Math.max(longest[clock], current[clock] - previous[clock])
    previous = current
  }, 1).unref()
  process.on('SIGUSR2', () => {
    writeFileSync(process.env.STALL_PATH, JSON.stringify(longest))
    longest = { wallMs: 0, cpuMs: 0 }
  })
}
