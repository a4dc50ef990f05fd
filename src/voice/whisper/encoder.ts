import type { InferenceSession } from 'onnxruntime-node'
import { FRAME_SAMPLES } from '../audio/activity.ts'
import type { Accelerator } from '../engine/contract.ts'
import { createOnnxSessionFromBytes, Tensor } from '../engine/onnx.ts'
import type { WhisperShape } from './config.ts'
import { OnnxGraphBuilder } from './graph-builder.ts'
import { LayerBuilder } from './layers.ts'
import { addLogMelSpectrogram } from './spectrogram.ts'
import { listLayers, MAX_ENCODER_FRAMES } from './tensors.ts'
import { readWeightIndex } from './weights.ts'

/** The cross-attention keys and values of each decoder layer. */
export type EncoderOutputs = InferenceSession.ReturnType

/** Whisper was trained on clips padded to 30 s. `full` encodes all of that padding, and `sparse` a sample of it. */
export type Padding = 'sparse' | 'full'

export type WhisperEncoder = (samples: Float32Array, padding: Padding) => Promise<EncoderOutputs>

/** After this many frames of silence, the convolutions' output is constant. */
const SETTLING_FRAMES = 4
/** Less padding after the clip makes the decoder miss the end of the speech and repeat itself. */
const CONTIGUOUS_PADDING_FRAMES = 50
const SPARSE_PADDING_FRAMES = 32

/** Returns the positions to encode for a clip of `frameCount` frames, in ascending order. */
function selectPositions(frameCount: number, padding: Padding): Int32Array {
  if (padding === 'full') return Int32Array.from(Array(MAX_ENCODER_FRAMES).keys())
  const contiguousCount = frameCount + CONTIGUOUS_PADDING_FRAMES
  const stride = (MAX_ENCODER_FRAMES - contiguousCount) / SPARSE_PADDING_FRAMES
  return Int32Array.from({ length: contiguousCount + SPARSE_PADDING_FRAMES }, (_, index) =>
    index < contiguousCount ? index : contiguousCount + (index - contiguousCount + 0.5) * stride,
  )
}

/** Inputs: `samples`, and for each row its index in their `frames` and its index in the `positions` embedding. */
function buildEncoder(graph: OnnxGraphBuilder, layers: LayerBuilder, config: WhisperShape): void {
  let state = addLogMelSpectrogram(graph, graph.addInput('samples'), config.num_mel_bins)
  for (const stride of [1, 2]) {
    const kernel = [graph.addWeights(`encoder.conv${stride}.weight`), graph.addWeights(`encoder.conv${stride}.bias`)]
    state = graph.addNode('.Gelu', [graph.addNode('Conv', [state, ...kernel], { pads: [1, 1], strides: [stride] })])
  }
  state = graph.addNode('Transpose', [graph.addNode('Squeeze', [state, graph.addIntegers(0)])], { perm: [1, 0] })
  state = graph.addNode('Add', [
    graph.addNode('Gather', [state, graph.addInput('frames', 'INT32')]),
    graph.addNode('Gather', [graph.addWeights('encoder.embed_positions.weight'), graph.addInput('positions', 'INT32')]),
  ])
  for (const layer of listLayers(config, 'encoder')) {
    const name = `${layer}.self_attn`
    state = layers.applyResidual(state, name, (input) => {
      const [keys, values] = layers.projectKeysAndValues(input, name)
      return layers.applyAttentionWeights(layers.addAttentionWeights(input, name, keys), name, values)
    })
    state = layers.applyFeedForward(state, layer)
  }
  state = layers.applyLayerNorm(state, 'encoder.layer_norm')
  for (const [index, layer] of listLayers(config, 'decoder').entries()) {
    const [keys, values] = layers.projectKeysAndValues(state, `${layer}.encoder_attn`)
    graph.addOutput(`crossKeys${index}`, keys)
    graph.addOutput(`crossValues${index}`, values)
  }
}

export async function loadEncoder(
  directory: string,
  config: WhisperShape,
  accelerator?: Accelerator,
): Promise<WhisperEncoder> {
  const graph = new OnnxGraphBuilder(readWeightIndex(directory))
  buildEncoder(graph, new LayerBuilder(graph, accelerator ? 'float' : 'integer'), config)
  const session = await createOnnxSessionFromBytes(graph.serializeModel(), directory, accelerator)
  return (samples, padding) => {
    const frameCount = Math.ceil(samples.length / FRAME_SAMPLES)
    const silentFrame = frameCount + SETTLING_FRAMES
    const padded = new Float32Array((silentFrame + SETTLING_FRAMES) * FRAME_SAMPLES)
    padded.set(samples)
    const positions = selectPositions(frameCount, padding)
    return session.run({
      samples: new Tensor(padded, [1, 1, padded.length]),
      frames: new Tensor(positions.map((position) => Math.min(position, silentFrame))),
      positions: new Tensor(positions),
    })
  }
}
