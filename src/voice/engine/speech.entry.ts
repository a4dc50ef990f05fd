// Entry point of the engine process. It loads at most one model, whose memory is freed by terminating the process.
import { setImmediate as yieldToMessages } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { serveParent } from '../../platform/child-rpc.ts'
import { getEntryPath } from '../../platform/paths.ts'
import { detectSpeechSegments } from '../audio/activity.ts'
import { resampleAudio, SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import {
  type EngineFunctions,
  INAUDIBLE_MARKER,
  type LocalModel,
  type ModelFamily,
  type SpeechRecognizer,
  type VoiceModel,
} from './contract.ts'
import '../../common/schema-issues.ts'

const loaders: Record<ModelFamily, (model: LocalModel) => Promise<SpeechRecognizer | VoiceModel>> = {
  whisper: async (model) => (await import('../whisper/recognizer.ts')).loadWhisper(model),
  'sense-voice': async ({ directory }) => (await import('./sherpa.ts')).loadSenseVoice(directory),
  supertonic: async ({ directory }) => (await import('./sherpa.ts')).loadSupertonic(directory),
  kokoro: async ({ directory }) => (await import('./kokoro.ts')).loadKokoro(directory),
  piper: async ({ directory }) => (await import('./piper.ts')).loadPiper(directory),
}

let modelPromise: Promise<SpeechRecognizer | VoiceModel> | undefined

function loadModel(model: LocalModel): Promise<SpeechRecognizer | VoiceModel> {
  modelPromise ??= loaders[model.family](model)
  return modelPromise
}

const engineFunctions: EngineFunctions = {
  async load(model) {
    await loadModel(model)
  },
  async transcribe(model, audio, hints) {
    const texts: string[] = []
    for (const segment of detectSpeechSegments(resampleAudio(audio, SPEECH_SAMPLE_RATE).samples)) {
      texts.push(await ((await loadModel(model)) as SpeechRecognizer).recognize(segment, hints))
      await yieldToMessages()
    }
    const text = texts.filter(Boolean).join(' ')
    return text.replaceAll(INAUDIBLE_MARKER, '').trim() ? text : ''
  },
  async synthesize(model, text, language, speaker) {
    return ((await loadModel(model)) as VoiceModel).synthesize(text, language, speaker)
  },
  async measureSpeed(model) {
    return ((await loadModel(model)) as SpeechRecognizer).measureSpeed()
  },
  async measureReferenceModel(directory) {
    return (await import('../whisper/benchmark.ts')).measureReferenceModel(directory)
  },
  async listAccelerators() {
    return (await import('./onnx.ts')).listAccelerators()
  },
  async hasSpeech(audio) {
    return detectSpeechSegments(resampleAudio(audio, SPEECH_SAMPLE_RATE).samples).length > 0
  },
  async decode(source, sampleRate) {
    return (await import('./decode.ts')).decodeAudio(source, sampleRate)
  },
  async convertWhisper(source, target) {
    ;(await import('../whisper/convert.ts')).convertWhisper(source, target)
  },
  async extractPackage(tarball, directory) {
    ;(await import('../runtime/extract.ts')).extractPackage(tarball, directory)
  },
}

new Worker(getEntryPath('speech-heartbeat')).unref()
serveParent(engineFunctions)
process.on('disconnect', () => process.exit())
