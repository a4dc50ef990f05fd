// The phone's side of the adb wire protocol, after AOSP's protocol.txt and SYNC.TXT.
import { randomBytes } from 'node:crypto'
import type { Server, Socket } from 'node:net'

const HEADER_BYTES = 24
const PROTOCOL_VERSION = 0x01000001
const MAX_PAYLOAD_BYTES = 256 * 1024
const AUTH_TOKEN = 1
const AUTH_SIGNATURE = 2
const BANNER = 'device::ro.product.name=fake;ro.product.model=fake;features=shell_v2,cmd,fixed_push_mkdir'
const SHELL_PACKET_IDS = { stdout: 1, stderr: 2, exit: 3 }

/** One multiplexed connection. A payload is sent only after the previous one was acknowledged. */
export class AdbStream {
  onData = (_data: Buffer) => {}
  readonly #closing = Promise.withResolvers<void>()
  readonly closed = this.#closing.promise
  #queue: Buffer[] = []
  #isAwaitingAck = true
  #isEnding = false
  #isClosed = false
  readonly #send: (command: string, payload?: Buffer) => void

  constructor(send: (command: string, payload?: Buffer) => void) {
    this.#send = send
  }

  write(data: Buffer) {
    for (let offset = 0; offset < data.length; offset += MAX_PAYLOAD_BYTES)
      this.#queue.push(data.subarray(offset, offset + MAX_PAYLOAD_BYTES))
    this.#flush()
  }

  end() {
    this.#isEnding = true
    this.#flush()
  }

  handleAck() {
    this.#isAwaitingAck = false
    this.#flush()
  }

  handleClose() {
    this.#isClosed = true
    this.#closing.resolve()
  }

  #flush() {
    if (this.#isAwaitingAck || this.#isClosed) return
    let byteCount = 0
    const overflowIndex = this.#queue.findIndex(({ length }) => {
      byteCount += length
      return byteCount > MAX_PAYLOAD_BYTES
    })
    const chunks = this.#queue.splice(0, overflowIndex < 0 ? this.#queue.length : overflowIndex)
    this.#isAwaitingAck = chunks.length > 0
    if (chunks.length > 0) this.#send('WRTE', Buffer.concat(chunks))
    else if (this.#isEnding) {
      this.#send('CLSE')
      this.handleClose()
    }
  }
}

export interface ShellIo {
  stdout(data: string | Buffer): void
  stderr(text: string): void
  /** Resolves when the client closes the shell. */
  closed: Promise<void>
}

export interface DaemonServices {
  runCommand(argv: string[], io: ShellIo): Promise<void> | void
  writeFile(path: string, content: Buffer): void
  /** Returns false if nothing listens on the abstract socket `name`. */
  openSocket(name: string, stream: AdbStream): boolean
}

/** Accepts only single-quoted words, so a test fails if an argument could reach a real shell unquoted. */
function parseCommandLine(line: string): string[] {
  const words = line.match(/(?:'[^']*'|\\')+/g) ?? []
  if (words.join(' ') !== line) throw new Error(`The command line has an unquoted word: ${line}`)
  return words.map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'))
}

async function serveShell(line: string, stream: AdbStream, services: DaemonServices) {
  const writePacket = (name: keyof typeof SHELL_PACKET_IDS, data: string | Buffer) => {
    const payload = Buffer.from(data)
    const header = Buffer.from([SHELL_PACKET_IDS[name], 0, 0, 0, 0])
    header.writeUInt32LE(payload.length, 1)
    stream.write(Buffer.concat([header, payload]))
  }
  await services.runCommand(parseCommandLine(line), {
    stdout: (data) => writePacket('stdout', data),
    stderr: (text) => writePacket('stderr', text),
    closed: stream.closed,
  })
  writePacket('exit', Buffer.of(0))
  stream.end()
}

function serveSync(stream: AdbStream, services: DaemonServices) {
  let buffered = Buffer.alloc(0)
  let file = { path: '', chunks: [] as Buffer[] }
  stream.onData = (data) => {
    buffered = Buffer.concat([buffered, data])
    while (buffered.length >= 8) {
      const id = buffered.toString('latin1', 0, 4)
      const end = 8 + (id === 'DONE' ? 0 : buffered.readUInt32LE(4))
      if (buffered.length < end) return
      const payload = buffered.subarray(8, end)
      buffered = buffered.subarray(end)
      if (id === 'SEND') file = { path: payload.toString().replace(/,\d+$/, ''), chunks: [] }
      else if (id === 'DATA') file.chunks.push(payload)
      else if (id === 'DONE') {
        services.writeFile(file.path, Buffer.concat(file.chunks))
        stream.write(Buffer.from('OKAY\0\0\0\0'))
      }
    }
  }
}

/** Serves `services` to the adb server that connects to `listener`. */
export class AdbDaemon {
  readonly #authorization = Promise.withResolvers<void>()
  readonly authorize = this.#authorization.resolve
  readonly #sockets = new Set<Socket>()
  readonly #listener: Server

  constructor(listener: Server, services: DaemonServices, isAuthorized: boolean) {
    this.#listener = listener
    if (isAuthorized) this.authorize()
    listener.on('connection', (socket) => this.#serveConnection(socket, services, isAuthorized))
  }

  close() {
    this.#listener.close()
    for (const socket of this.#sockets) socket.destroy()
  }

  #serveConnection(socket: Socket, services: DaemonServices, isAuthorized: boolean) {
    const streams = new Map<number, AdbStream>()
    this.#sockets.add(socket.setNoDelay().on('error', () => {}))
    socket.on('close', () => {
      for (const stream of streams.values()) stream.handleClose()
    })
    const sendPacket = (command: string, arg0: number, arg1: number, payload: Buffer = Buffer.alloc(0)) => {
      const header = Buffer.alloc(HEADER_BYTES)
      header.write(command, 'latin1')
      for (const [index, value] of [arg0, arg1, payload.length, 0, ~header.readUInt32LE(0) >>> 0].entries())
        header.writeUInt32LE(value, 4 + 4 * index)
      socket.write(Buffer.concat([header, payload]))
    }
    // The same id is used for both ends of a stream.
    const openStream = (id: number, service: string) => {
      const stream = new AdbStream((command, payload) => sendPacket(command, id, id, payload))
      const [, kind, argument = ''] = /^(shell,v2,raw|sync|localabstract):(.*?)\0?$/s.exec(service) ?? []
      if (kind === 'sync') serveSync(stream, services)
      else if (kind === 'shell,v2,raw') void serveShell(argument, stream, services)
      else if (!kind || !services.openSocket(argument, stream)) return sendPacket('CLSE', 0, id)
      streams.set(id, stream)
      sendPacket('OKAY', id, id)
      stream.handleAck()
    }
    const handlePacket = (command: string, arg0: number, arg1: number, payload: Buffer) => {
      if (command === 'CNXN') {
        void this.#authorization.promise.then(() =>
          sendPacket('CNXN', PROTOCOL_VERSION, MAX_PAYLOAD_BYTES, Buffer.from(BANNER)),
        )
      }
      // A phone rejects a signature by sending another token, and prompts its user when it gets the public key.
      const needsToken = command === 'CNXN' || (command === 'AUTH' && arg0 === AUTH_SIGNATURE)
      if (needsToken && !isAuthorized) sendPacket('AUTH', AUTH_TOKEN, 0, randomBytes(20))
      else if (command === 'OPEN') openStream(arg0, payload.toString())
      else if (command === 'OKAY') streams.get(arg1)?.handleAck()
      else if (command === 'CLSE') streams.get(arg1)?.handleClose()
      else if (command === 'WRTE') {
        sendPacket('OKAY', arg1, arg0)
        streams.get(arg1)?.onData(payload)
      }
    }
    let buffered = Buffer.alloc(0)
    socket.on('data', (data: Buffer) => {
      buffered = Buffer.concat([buffered, data])
      while (buffered.length >= HEADER_BYTES && buffered.length >= HEADER_BYTES + buffered.readUInt32LE(12)) {
        const packet = buffered.subarray(0, HEADER_BYTES + buffered.readUInt32LE(12))
        buffered = buffered.subarray(packet.length)
        const command = packet.toString('latin1', 0, 4)
        handlePacket(command, packet.readUInt32LE(4), packet.readUInt32LE(8), packet.subarray(HEADER_BYTES))
      }
    })
  }
}
