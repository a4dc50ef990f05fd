// Runs inside the network namespace: starts adb, and hands the parent a listening socket on the namespace's loopback
// interface for each request. A socket stays in the namespace that created it.
import { spawn } from 'node:child_process'
import { createServer } from 'node:net'

spawn('adb', ['-L', process.env.ADB_SERVER_SOCKET, 'server', 'nodaemon'], { stdio: 'ignore' })
process.on('message', () => {
  const server = createServer().listen(0, '127.0.0.1', () => process.send('listener', server, () => server.close()))
})
