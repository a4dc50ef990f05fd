import { VOCABULARY_HINTS } from '../../src/phone/agent/call-transcriber.ts'
import { KOREAN_LEXICON } from '../../src/phone/agent/rules/korean-lexicon.ts'
import { SPEED_BUDGETS } from '../../src/protocol/voice-providers.ts'
import { concatSamples, getDurationSeconds, type PcmAudio, resampleAudio } from '../../src/voice/audio/pcm-audio.ts'
import type { TranscriptionHints } from '../../src/voice/engine/contract.ts'
import type { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { listCatalogModels } from '../../src/voice/models/catalog.ts'
import { measureModel } from '../../src/voice/speed/measure-model.ts'
import { selectCandidate } from '../../src/voice/speed/selection.ts'
import { ensureTestModel, synthesizeTestSpeech } from '../../tests/voice/models.ts'
import { type BenchmarkRow, collectSamples, getMedian, measureMs } from '../report.ts'
import { computeEditDistance, type Recording, splitCharacters } from './corpus.ts'
import { runFasterWhisper, type Transcription } from './faster-whisper.ts'

export const DEFAULT_STT_MODEL_ID = listCatalogModels('stt')[0]!.id
const CANDIDATE_MODEL_IDS = [DEFAULT_STT_MODEL_ID, 'whisper-small', 'whisper-base']
const MIN_SPEEDUP = 5

const KOREAN_SENTENCES = [
  '수신거부를 원하시면 1번, 상담원 연결은 2번을 눌러 주세요.',
  '전화번호를 입력하신 후 우물정자를 눌러 주세요.',
  '요청이 정상적으로 처리되었습니다. 이용해 주셔서 감사합니다.',
  '방금 바꾼 파일에서 실패한 테스트를 찾아 줘.',
  '내일 오전에 회의가 있으니까 미리 알려 줄래?',
]

/** Returns `seconds` of continuous Korean speech, the worst case for the number of decoded tokens. */
export async function synthesizeKoreanSpeech(engine: SpeechEngine, seconds: number): Promise<PcmAudio> {
  const sentences = []
  for (const sentence of KOREAN_SENTENCES)
    sentences.push(resampleAudio(await synthesizeTestSpeech(engine, sentence, 'ko'), 16_000).samples)
  const joinedSamples = concatSamples(sentences)
  return {
    samples: Float32Array.from(
      { length: seconds * 16_000 },
      (_, index) => joinedSamples[index % joinedSamples.length]!,
    ),
    sampleRate: 16_000,
  }
}

async function transcribeClips(
  engine: SpeechEngine,
  id: string,
  clips: PcmAudio[],
  hints: TranscriptionHints,
): Promise<Transcription[]> {
  const model = await ensureTestModel(id)
  await engine.preload(model)
  const transcriptions = await collectSamples(clips.length, async (index) => {
    const text = engine.transcribe(model, clips[index]!, hints)
    return { elapsedMs: await measureMs(() => text), text: await text }
  })
  await engine.release(model.directory)
  return transcriptions
}

const sumValues = (values: number[]) => values.reduce((sum, value) => sum + value, 0)

function getRealTimeFactors(transcriptions: Transcription[], clips: PcmAudio[]): number[] {
  return transcriptions.map(({ elapsedMs }, index) => elapsedMs / 1000 / getDurationSeconds(clips[index]!))
}

/** Chooses the model for calls as set-up does, then times it on `clips` with a call's hints. */
export async function measureCallModel(
  engine: SpeechEngine,
  clips: PcmAudio[],
  description: string,
): Promise<BenchmarkRow[]> {
  const rows: BenchmarkRow[] = []
  const factors = new Map<string, number>()
  const selectModelId = () => selectCandidate(CANDIDATE_MODEL_IDS, (id) => factors.get(id), 'calls')!
  for (let id = selectModelId(); !factors.has(id); id = selectModelId()) {
    const model = await ensureTestModel(id)
    const { calls, dictation } = await measureModel(engine, model)
    await engine.release(model.directory)
    factors.set(id, calls)
    for (const [use, factor] of Object.entries({ dictation, calls }))
      rows.push({ label: `${id}: set-up's figure for ${use}`, unit: '× real time', samples: [factor] })
  }
  const hints = { vocabulary: VOCABULARY_HINTS.ko, lexicon: KOREAN_LEXICON }
  const samples = getRealTimeFactors(await transcribeClips(engine, selectModelId(), clips, hints), clips)
  rows.push({
    label: `the model chosen for calls, ${selectModelId()}, with a call's hints, on ${description}`,
    unit: '× real time',
    samples,
    budget: `≤ ${SPEED_BUDGETS.calls}×`,
    meetsBudget: getMedian(samples) <= SPEED_BUDGETS.calls,
  })
  return rows
}

/** Measures the total time and the character error rate of the model `id`, given the language and no other hint. */
export async function measureRecordings(
  engine: SpeechEngine,
  id: string,
  recordings: Recording[],
  shouldCompare: boolean,
): Promise<BenchmarkRow[]> {
  const clips = recordings.map(({ audio }) => audio)
  const references = recordings.map(({ transcript }) => splitCharacters(transcript))
  const seconds = sumValues(clips.map(getDurationSeconds))
  const summarizeRun = (transcriptions: Transcription[]) => {
    const distances = transcriptions.map(({ text }, index) =>
      computeEditDistance(references[index]!, splitCharacters(text)),
    )
    return {
      factor: sumValues(transcriptions.map(({ elapsedMs }) => elapsedMs)) / 1000 / seconds,
      errorPercent: (100 * sumValues(distances)) / references.flat().length,
    }
  }
  const bori = summarizeRun(await transcribeClips(engine, id, clips, { language: 'ko' }))
  const baseline = shouldCompare ? summarizeRun(runFasterWhisper(id, clips)) : undefined
  const label = 'faster-whisper (int8)'
  return [
    {
      label: `${id}: transcribing ${clips.length} recordings, ${Math.round(seconds)} s`,
      unit: '× real time',
      samples: [bori.factor],
      ...(baseline && {
        baseline: { label, samples: [baseline.factor] },
        budget: `≥ ${MIN_SPEEDUP}× faster`,
        meetsBudget: MIN_SPEEDUP * bori.factor <= baseline.factor,
      }),
    },
    {
      label: `${id}: errors in their ${references.flat().length} characters`,
      unit: '%',
      samples: [bori.errorPercent],
      ...(baseline && {
        baseline: { label, samples: [baseline.errorPercent] },
        budget: 'no more errors',
        meetsBudget: bori.errorPercent <= baseline.errorPercent,
      }),
    },
  ]
}
