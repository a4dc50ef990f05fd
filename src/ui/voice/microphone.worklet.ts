// Runs on the audio thread, whose globals are not in the DOM library.
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort }
declare function registerProcessor(name: string, processor: unknown): void

/** Posts each block of its input's first channel to the page. */
class MicrophoneProcessor extends AudioWorkletProcessor {
  process([input]: Float32Array[][]): boolean {
    if (input?.[0]) this.port.postMessage(input[0])
    return true
  }
}

registerProcessor('microphone', MicrophoneProcessor)
