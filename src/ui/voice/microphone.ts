import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'

const messages = getMessages('voice', 'microphone')

const MIN_LEVEL_DB = -60
const MAX_LEVEL_DB = -12

export interface MicrophoneSession {
  /** Returns the current input level in [0, 1]. */
  getLevel(): number
  /** Releases the device and resolves to the recording. */
  finishRecording(): Promise<Blob>
}

/** Opens the default input device. Calls `onDisconnect` if its track ends. */
export async function requestMicrophoneStream(onDisconnect: () => void): Promise<MediaStream> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } }).catch((error) => {
    throw new UserError(error.name === 'NotAllowedError' ? messages.permissionDenied() : messages.deviceUnavailable())
  })
  for (const track of stream.getTracks()) track.addEventListener('ended', onDisconnect)
  return stream
}

/** Starts recording. Calls `onDisconnect` if the input track ends. */
export async function openMicrophone(onDisconnect: () => void): Promise<MicrophoneSession> {
  const stream = await requestMicrophoneStream(onDisconnect)
  const context = new AudioContext()
  const analyser = new AnalyserNode(context, { fftSize: 4096 })
  context.createMediaStreamSource(stream).connect(analyser)
  const samples = new Float32Array(analyser.fftSize)
  const recorder = new MediaRecorder(stream)
  const recording = new Promise<Blob>((resolve) =>
    recorder.addEventListener('dataavailable', ({ data }) => resolve(data)),
  )
  recorder.start()
  return {
    getLevel() {
      analyser.getFloatTimeDomainData(samples)
      const levelDb = 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length)
      return Math.min(1, Math.max(0, (levelDb - MIN_LEVEL_DB) / (MAX_LEVEL_DB - MIN_LEVEL_DB)))
    },
    finishRecording() {
      recorder.stop()
      for (const track of stream.getTracks()) track.stop()
      void context.close()
      return recording
    },
  }
}
