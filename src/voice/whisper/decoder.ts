import type { InferenceSession } from 'onnxruntime-node'
import { createOnnxSessionFromBytes } from '../engine/onnx.ts'
import { ATTENTION_HEAD_WIDTH, type WhisperShape } from './config.ts'
import { OnnxGraphBuilder, type TensorName } from './graph-builder.ts'
import { LayerBuilder } from './layers.ts'
import { listLayers } from './tensors.ts'
import { readWeightIndex } from './weights.ts'

export interface WhisperDecoder {
  session: InferenceSession
  width: number
}

const ONNX_FLOAT_TYPE = 1

/**
 * Returns the cross-attention heads of `layerIndex` that correlate with audio time. Without `alignment_heads`, OpenAI's
 * implementation uses every head in the upper half of the layers.
 */
function getAlignmentHeads({ alignment_heads, decoder_layers, d_model }: WhisperShape, layerIndex: number): number[] {
  const configuredHeads = alignment_heads?.filter(([layer]) => layer < decoder_layers) ?? []
  if (configuredHeads.length > 0) return configuredHeads.flatMap(([layer, head]) => (layer === layerIndex ? head : []))
  return layerIndex < Math.floor(decoder_layers / 2) ? [] : [...Array(d_model / ATTENTION_HEAD_WIDTH).keys()]
}

/**
 * Inputs: new tokens, the key-value cache and the encoder's outputs. Outputs: new cache entries and, for the tokens at
 * `outputRows`, the next-token `logits` and the alignment heads' mean `attention` to each frame.
 */
function buildDecoder(graph: OnnxGraphBuilder, config: WhisperShape): void {
  const layers = new LayerBuilder(graph, 'integer')
  const tokens = graph.addInput('tokens', 'INT32')
  const outputRows = graph.addInput('outputRows', 'INT32')
  const mask = graph.addInput('mask')
  // The embedding matrix is tied to the output projection.
  const vocabulary = layers.addQuantizedMatrix('decoder.embed_tokens')
  const embedded = graph.addNode('Mul', [
    graph.addNode('Cast', [graph.addNode('Gather', [vocabulary.codes, tokens], { axis: 1 })], { to: ONNX_FLOAT_TYPE }),
    graph.addNode('Gather', [vocabulary.scales, tokens]),
  ])
  let state = graph.addNode('Add', [
    graph.addNode('Transpose', [embedded], { perm: [1, 0] }),
    graph.addNode('Gather', [graph.addWeights('decoder.embed_positions.weight'), graph.addInput('positions', 'INT32')]),
  ])
  const alignmentWeights: TensorName[] = []
  for (const [index, layer] of listLayers(config, 'decoder').entries()) {
    const [selfName, crossName] = [`${layer}.self_attn`, `${layer}.encoder_attn`]
    state = layers.applyResidual(state, selfName, (input) => {
      const appendToCache = (cacheName: string, projection: string): TensorName => {
        const projected = layers.applyLinear(input, `${selfName}.${projection}`)
        graph.addOutput(`${cacheName}${index}New`, projected)
        return graph.addNode('Concat', [graph.addInput(`${cacheName}${index}`), projected], { axis: 0 })
      }
      const keys = layers.splitHeads(appendToCache('keys', 'k_proj'), 'keys')
      const values = layers.splitHeads(appendToCache('values', 'v_proj'), 'other')
      return layers.applyAttentionWeights(layers.addAttentionWeights(input, selfName, keys, mask), selfName, values)
    })
    state = layers.applyResidual(state, crossName, (input) => {
      const weights = layers.addAttentionWeights(input, crossName, graph.addInput(`crossKeys${index}`))
      const heads = getAlignmentHeads(config, index)
      if (heads.length > 0) alignmentWeights.push(graph.addNode('Gather', [weights, graph.addIntegers(...heads)]))
      return layers.applyAttentionWeights(weights, crossName, graph.addInput(`crossValues${index}`))
    })
    state = layers.applyFeedForward(state, layer)
  }
  const outputStates = layers.applyLayerNorm(graph.addNode('Gather', [state, outputRows]), 'decoder.layer_norm')
  graph.addOutput('logits', layers.applyMatMul(outputStates, vocabulary))
  const meanWeights = graph.addNode('ReduceMean', [graph.addNode('Concat', alignmentWeights, { axis: 0 })], {
    axes: [0],
    keepdims: 0,
  })
  graph.addOutput('attention', graph.addNode('Gather', [meanWeights, outputRows]))
}

export async function loadDecoder(directory: string, config: WhisperShape): Promise<WhisperDecoder> {
  const graph = new OnnxGraphBuilder(readWeightIndex(directory))
  buildDecoder(graph, config)
  return { session: await createOnnxSessionFromBytes(graph.serializeModel(), directory), width: config.d_model }
}
