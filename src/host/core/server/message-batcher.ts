/**
 * Joins the JSON messages of one event loop iteration into one frame, a line each. A page then handles them in one
 * task and renders once.
 */
export class MessageBatcher {
  #lines: string[] = []
  readonly #sendFrame: (frame: string) => void

  constructor(sendFrame: (frame: string) => void) {
    this.#sendFrame = sendFrame
  }

  /** A response ends the frame, so that its caller resumes before any later message is handled. */
  addMessage(message: object, isResponse: boolean): void {
    this.#lines.push(JSON.stringify(message))
    if (isResponse) this.flush()
    else if (this.#lines.length === 1) setImmediate(() => this.flush())
  }

  flush(): void {
    if (this.#lines.length > 0) this.#sendFrame(this.#lines.splice(0).join('\n'))
  }
}
