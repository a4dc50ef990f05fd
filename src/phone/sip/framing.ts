const MAX_MESSAGE_BYTES = 65_535
const CR = 13
const LF = 10

/** Splits a TCP or TLS stream into SIP messages. */
export class SipMessageSplitter {
  #pending: Buffer = Buffer.alloc(0)

  /** Returns the messages that `chunk` completes. Throws if a message exceeds `MAX_MESSAGE_BYTES`. */
  push(chunk: Buffer): string[] {
    const messages: string[] = []
    let rest = Buffer.concat([this.#pending, chunk])
    for (;;) {
      // Blank lines between messages are keep-alives.
      const start = rest.findIndex((byte) => byte !== CR && byte !== LF)
      rest = rest.subarray(start < 0 ? rest.length : start)
      const headEnd = rest.indexOf('\r\n\r\n')
      const head = rest.toString('latin1', 0, Math.max(headEnd, 0))
      const bodyLength = Number(/^(?:content-length|l)[ \t]*:[ \t]*(\d+)/im.exec(head)?.[1] ?? 0)
      const length = headEnd < 0 ? rest.length + 1 : headEnd + 4 + bodyLength
      if (length > MAX_MESSAGE_BYTES) throw new Error('message too large')
      if (length > rest.length) break
      messages.push(rest.toString('utf8', 0, length))
      rest = rest.subarray(length)
    }
    this.#pending = rest
    return messages
  }
}
