// The Supertonic and SenseVoice weights are not available on every mirror, so sherpa-onnx runs stub models with the
// same files, inputs and outputs, whose outputs encode their inputs.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { create, toBinary } from '@bufbuild/protobuf'
import { AttributeProto_AttributeType, ModelProtoSchema, TensorProto_DataType as Type } from 'onnx-buf'
import { expect, onTestFinished, test } from 'vitest'
import { getDurationSeconds } from '../../src/voice/audio/pcm-audio.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { detectModelFamily } from '../../src/voice/models/model-store.ts'
import { synthesizeTestSpeech } from './models.ts'

const TYPES: Record<string, Type> = {
  text_ids: Type.INT64,
  x_length: Type.INT32,
  language: Type.INT32,
  text_norm: Type.INT32,
}
const createValueInfo = (name: string) => ({
  name,
  type: { value: { case: 'tensorType' as const, value: { elemType: TYPES[name] ?? Type.FLOAT } } },
})

/** Each step is `RESULT OPERATOR INPUT...`, and the last one's result is `out`. */
function buildOnnxModel(inputs: string, steps: string[], initializer: object[] = [], metadata: object = {}) {
  const createIntAttribute = (name: string, value: number) => [
    { name, type: AttributeProto_AttributeType.INT, i: BigInt(value) },
  ]
  const attributes: Record<string, object[]> = {
    Cast: createIntAttribute('to', Type.FLOAT),
    Concat: createIntAttribute('axis', 0),
    ReduceSum: createIntAttribute('keepdims', 0),
  }
  const node = steps.map((step) => {
    const [result, opType, ...input] = step.split(' ')
    return { opType, input, output: [result!], attribute: attributes[opType!] }
  })
  const model = create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{ version: 17n }],
    metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value: String(value) })),
    graph: {
      name: 'model',
      node,
      initializer,
      input: inputs.split(' ').map(createValueInfo),
      output: [createValueInfo('out')],
    },
  })
  return toBinary(ModelProtoSchema, model)
}

function createModelFixture(files: Record<string, string | NodeJS.ArrayBufferView>) {
  const directory = mkdtempSync(join(tmpdir(), 'bori-모델-'))
  const engine = new SpeechEngine()
  onTestFinished(() => engine[Symbol.asyncDispose]().then(() => rmSync(directory, { recursive: true })))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content)
  return { engine, model: { family: detectModelFamily(directory)!, directory } }
}

test('Supertonic receives the language and the speaker', async () => {
  // The output duration in seconds is the speaker's style value plus the count of `k`, as in the tags <ko> and </ko>.
  const styles = [BigInt64Array.of(2n, 1n, 1n, 2n, 1n, 1n), Float32Array.of(0, 0, 1, 5)]
  const { engine, model } = createModelFixture({
    'tts.json': JSON.stringify({
      ae: { sample_rate: 8000, base_chunk_size: 8 },
      ttl: { chunk_compress_factor: 1, latent_dim: 8 },
    }),
    'unicode_indexer.bin': Int32Array.from({ length: 65_536 }, (_, code) => Number(String.fromCharCode(code) === 'k')),
    'voice.bin': Buffer.concat(styles.map(({ buffer }) => Buffer.from(buffer))),
    'duration_predictor.int8.onnx': buildOnnxModel('text_ids style_dp text_mask', [
      'ids Cast text_ids',
      'sum ReduceSum ids',
      'out Add sum style_dp',
    ]),
    'text_encoder.int8.onnx': buildOnnxModel('text_ids style_ttl text_mask', ['out Identity style_ttl']),
    'vector_estimator.int8.onnx': buildOnnxModel(
      'noisy_latent text_emb style_ttl latent_mask text_mask current_step total_step',
      ['out Identity noisy_latent'],
    ),
    'vocoder.int8.onnx': buildOnnxModel('latent', ['out Flatten latent']),
  })
  const clips = [
    await engine.synthesize(model, 'Hello.', 'en'),
    await engine.synthesize(model, '안녕하세요.', 'ko'),
    await engine.synthesize(model, 'Hello.', 'en', { speaker: '1' }),
  ]
  expect(clips.map((audio) => Math.round(getDurationSeconds(audio)))).toEqual([1, 3, 5])
})

test('SenseVoice receives the language hint', async () => {
  // The stub outputs the name of its `language` input after four non-text tokens.
  const tokens = ['<blank>', 'a', 'b', 'auto', 'ko', 'en']
  const createIntTensor = (name: string, int32Data: number[]) => ({
    name,
    dataType: Type.INT32,
    dims: [BigInt(int32Data.length)],
    int32Data,
  })
  const floatData = tokens.flatMap((row) => tokens.map((column) => Number(row === column)))
  const constants = [
    createIntTensor('head', [1, 2, 1, 2]),
    createIntTensor('rest', Array(500).fill(0)),
    { name: 'scores', dataType: Type.FLOAT, dims: [1n, 6n, 6n], floatData },
    { name: 'zero', dataType: Type.INT64, dims: [1n], int64Data: [0n] },
  ]
  const steps = [
    'ids Concat head language rest',
    'table Squeeze scores zero',
    'rows Gather table ids',
    'out Unsqueeze rows zero',
  ]
  const metadata = {
    ...{ vocab_size: 6, lfr_window_size: 7, lfr_window_shift: 6, normalize_samples: 0, with_itn: 1, without_itn: 2 },
    ...{ lang_auto: 3, lang_ko: 4, lang_en: 5, lang_zh: 1, lang_ja: 1, lang_yue: 1 },
    ...{ neg_mean: Array(560).fill(0), inv_stddev: Array(560).fill(1) },
  }
  const { engine, model } = createModelFixture({
    'tokens.txt': tokens.map((token, id) => `${token} ${id}\n`).join(''),
    'model.int8.onnx': buildOnnxModel('x x_length language text_norm', steps, constants, metadata),
  })
  const audio = await synthesizeTestSpeech(engine, 'Please open the window and water the garden.', 'en')
  const transcripts = []
  for (const language of ['ko', undefined, 'en'] as const)
    transcripts.push(await engine.transcribe(model, audio, { language }))
  expect(transcripts).toEqual(['ko', 'auto', 'en'])
}, 900_000)
