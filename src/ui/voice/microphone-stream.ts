import { toDisposable } from '../../common/disposable.ts'
import { encodePcm16 } from '../../common/pcm.ts'
import { requestMicrophoneStream } from './microphone.ts'
import workletUrl from './microphone.worklet.ts?worker&url'

const CHUNK_SECONDS = 0.03

/** Passes 16-bit PCM in base64 to `sendAudio` until disposed. Calls `onDisconnect` if the input track ends. */
export async function streamMicrophone(
  sampleRate: number,
  sendAudio: (pcm: string) => Promise<void>,
  onDisconnect: () => void,
): Promise<Disposable> {
  const stream = await requestMicrophoneStream(onDisconnect)
  const context = new AudioContext({ sampleRate })
  const releaseStream = (): void => {
    for (const track of stream.getTracks()) track.stop()
    void context.close()
  }
  try {
    await context.audioWorklet.addModule(workletUrl)
    const node = new AudioWorkletNode(context, 'microphone', { numberOfOutputs: 0 })
    let chunk = ''
    node.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
      chunk += String.fromCharCode(...encodePcm16(data))
      if (chunk.length < sampleRate * 2 * CHUNK_SECONDS) return
      // The page shows a lost connection by itself.
      sendAudio(btoa(chunk)).catch(() => {})
      chunk = ''
    }
    context.createMediaStreamSource(stream).connect(node)
    return toDisposable(releaseStream)
  } catch (error) {
    releaseStream()
    throw error
  }
}
