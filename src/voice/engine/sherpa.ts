import { join } from 'node:path'
import type Sherpa from 'sherpa-onnx-node'
import { SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import { requireRuntime } from '../runtime/require.ts'
import { measureRecognizer } from '../speed/workload.ts'
import type { SpeechRecognizer, VoiceModel } from './contract.ts'
import { INFERENCE_THREAD_COUNT } from './threads.ts'

const sherpa = requireRuntime<typeof Sherpa>('sherpa-onnx-node')

export function loadSenseVoice(directory: string): SpeechRecognizer {
  const createConfig = (language = 'auto'): object => ({
    featConfig: { sampleRate: SPEECH_SAMPLE_RATE, featureDim: 80 },
    modelConfig: {
      senseVoice: { model: join(directory, 'model.int8.onnx'), language, useInverseTextNormalization: 1 },
      tokens: join(directory, 'tokens.txt'),
      numThreads: INFERENCE_THREAD_COUNT,
    },
  })
  const recognizer = new sherpa.OfflineRecognizer(createConfig())
  const speechRecognizer: SpeechRecognizer = {
    async recognize(samples, { language }) {
      // SenseVoice supports five languages, and auto-detection may misclassify a short Korean utterance.
      recognizer.setConfig(createConfig(language))
      const stream = recognizer.createStream()
      // The addon uses the length of the underlying buffer, so the view is copied first.
      stream.acceptWaveform({ samples: samples.slice(), sampleRate: SPEECH_SAMPLE_RATE })
      recognizer.decode(stream)
      return recognizer.getResult(stream).text.trim()
    },
    measureSpeed: async () => ({
      factors: await measureRecognizer(({ samples }) => speechRecognizer.recognize(samples, {})),
    }),
  }
  return speechRecognizer
}

export function loadSupertonic(directory: string): VoiceModel {
  const tts = new sherpa.OfflineTts({
    model: {
      supertonic: {
        durationPredictor: join(directory, 'duration_predictor.int8.onnx'),
        textEncoder: join(directory, 'text_encoder.int8.onnx'),
        vectorEstimator: join(directory, 'vector_estimator.int8.onnx'),
        vocoder: join(directory, 'vocoder.int8.onnx'),
        ttsJson: join(directory, 'tts.json'),
        unicodeIndexer: join(directory, 'unicode_indexer.bin'),
        voiceStyle: join(directory, 'voice.bin'),
      },
      numThreads: INFERENCE_THREAD_COUNT,
    },
    maxNumSentences: 1,
  })
  return {
    async synthesize(text, lang, speaker) {
      // `speed` is the sherpa-onnx default, and `numSteps` is from its Supertonic 3 example.
      const generationConfig = { sid: Number(speaker) || 0, speed: 1.05, numSteps: 8, extra: { lang } }
      const { samples, sampleRate } = tts.generate({ text, generationConfig })
      // The addon signals failure with an empty `samples` array.
      if (samples.length === 0) throw new Error('synthesis returned no samples')
      return { samples, sampleRate }
    },
  }
}
