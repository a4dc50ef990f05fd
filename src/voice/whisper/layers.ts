import { ATTENTION_HEAD_WIDTH } from './config.ts'
import type { OnnxGraphBuilder, TensorName } from './graph-builder.ts'

export interface QuantizedMatrix {
  codes: TensorName
  scales: TensorName
}

/** `integer` multiplies 8-bit codes, which only the CPU provider can. `float` dequantizes the weights first. */
export type ArithmeticMode = 'integer' | 'float'

/** GELU's minimum is -0.17, so with a peak of at least 1 it needs 38 codes below zero. */
const INPUT_RANGES = { signed: { zeroPoint: 128, minPeak: 1e-6 }, gelu: { zeroPoint: 38, minPeak: 1 } }

type InputRange = keyof typeof INPUT_RANGES

/** A row equals `(codes - zeroPoint) * step` times its entry in `peaks`. */
type QuantizedRows = Record<'codes' | 'zeroPoint' | 'step' | 'peaks', TensorName>

/** Builds the layers common to the encoder and the decoder. Sequences have shape [length, width]. */
export class LayerBuilder {
  readonly #graph: OnnxGraphBuilder
  readonly #arithmetic: ArithmeticMode
  readonly #quantizedInputs = new Map<TensorName, QuantizedRows>()

  constructor(graph: OnnxGraphBuilder, arithmetic: ArithmeticMode) {
    this.#graph = graph
    this.#arithmetic = arithmetic
  }

  addQuantizedMatrix(name: string): QuantizedMatrix {
    return { codes: this.#graph.addWeights(`${name}.weight`), scales: this.#graph.addWeights(`${name}.weight.scales`) }
  }

  applyMatMul(input: TensorName, { codes, scales }: QuantizedMatrix, range: InputRange = 'signed'): TensorName {
    const graph = this.#graph
    if (this.#arithmetic === 'float')
      return graph.addNode('MatMul', [input, graph.addNode('DequantizeLinear', [codes, scales], { axis: 1 })])
    const rows = this.#quantizedInputs.getOrInsertComputed(input, () => this.#quantizeRows(input, range))
    const product = graph.addNode('.MatMulIntegerToFloat', [rows.codes, codes, rows.step, scales, rows.zeroPoint])
    return graph.addNode('Mul', [product, rows.peaks])
  }

  applyLinear(input: TensorName, name: string, range?: InputRange): TensorName {
    const product = this.applyMatMul(input, this.addQuantizedMatrix(name), range)
    if (name.endsWith('k_proj')) return product
    return this.#graph.addNode('Add', [product, this.#graph.addWeights(`${name}.bias`)])
  }

  applyLayerNorm(input: TensorName, name: string): TensorName {
    const graph = this.#graph
    return graph.addNode('LayerNormalization', [
      input,
      graph.addWeights(`${name}.weight`),
      graph.addWeights(`${name}.bias`),
    ])
  }

  /** Reshapes `input` to [heads, length, 64], or to [heads, 64, length] if `role` is `keys`. */
  splitHeads(input: TensorName, role: 'keys' | 'other'): TensorName {
    const split = this.#graph.addNode('Reshape', [input, this.#graph.addIntegers(0, -1, ATTENTION_HEAD_WIDTH)])
    return this.#graph.addNode('Transpose', [split], { perm: role === 'keys' ? [1, 2, 0] : [1, 0, 2] })
  }

  /** Returns the keys and values of the attention block `name` for `input`, split into heads. */
  projectKeysAndValues(input: TensorName, name: string): [keys: TensorName, values: TensorName] {
    return [
      this.splitHeads(this.applyLinear(input, `${name}.k_proj`), 'keys'),
      this.splitHeads(this.applyLinear(input, `${name}.v_proj`), 'other'),
    ]
  }

  /** Returns the attention weights, of shape [heads, queries, keys]. */
  addAttentionWeights(input: TensorName, name: string, keys: TensorName, mask?: TensorName): TensorName {
    const graph = this.#graph
    const queries = this.splitHeads(this.applyLinear(input, `${name}.q_proj`), 'other')
    const scores = graph.addNode('MatMul', [
      graph.addNode('Mul', [queries, graph.addScalar(ATTENTION_HEAD_WIDTH ** -0.5)]),
      keys,
    ])
    return graph.addNode('Softmax', [mask ? graph.addNode('Add', [scores, mask]) : scores])
  }

  applyAttentionWeights(weights: TensorName, name: string, values: TensorName): TensorName {
    const graph = this.#graph
    const context = graph.addNode('Transpose', [graph.addNode('MatMul', [weights, values])], { perm: [1, 0, 2] })
    return this.applyLinear(graph.addNode('Reshape', [context, graph.addIntegers(0, -1)]), `${name}.out_proj`)
  }

  /** Returns `input + block(layerNorm(input))`. */
  applyResidual(input: TensorName, name: string, block: (normalized: TensorName) => TensorName): TensorName {
    return this.#graph.addNode('Add', [input, block(this.applyLayerNorm(input, `${name}_layer_norm`))])
  }

  applyFeedForward(input: TensorName, layer: string): TensorName {
    return this.applyResidual(input, `${layer}.final`, (normalized) => {
      const hidden = this.#graph.addNode('.Gelu', [this.applyLinear(normalized, `${layer}.fc1`)])
      return this.applyLinear(hidden, `${layer}.fc2`, 'gelu')
    })
  }

  /**
   * Quantizes each row by its own peak, since a few rows are far larger than the rest. The zero point is fixed: without
   * VNNI, products with signed weights are summed in pairs in 16 bits, which saturate if most codes are above 128, as
   * they are when the runtime derives the zero point from a negative outlier.
   */
  #quantizeRows(input: TensorName, range: InputRange): QuantizedRows {
    const graph = this.#graph
    const { zeroPoint, minPeak } = INPUT_RANGES[range]
    const magnitudes = range === 'signed' ? graph.addNode('Abs', [input]) : input
    const peaks = graph.addNode('Max', [
      graph.addNode('ReduceMax', [magnitudes], { axes: [1] }),
      graph.addScalar(minPeak),
    ])
    const parameters = { step: graph.addScalar(1 / (255 - zeroPoint)), zeroPoint: graph.addByte(zeroPoint) }
    const normalized = graph.addNode('Div', [input, peaks])
    const codes = graph.addNode('QuantizeLinear', [normalized, parameters.step, parameters.zeroPoint])
    return { codes, peaks, ...parameters }
  }
}
