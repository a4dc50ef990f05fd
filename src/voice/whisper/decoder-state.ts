import type { InferenceSession } from 'onnxruntime-node'
import { Tensor } from '../engine/onnx.ts'
import type { WhisperDecoder } from './decoder.ts'
import type { EncoderOutputs } from './encoder.ts'

/** The decoder's state for one clip after a token sequence. Immutable, so several hypotheses can extend one state. */
export interface DecoderState {
  /** The next-token logits, indexed by token id. */
  logits: Float32Array
  /** The attention to each 20 ms frame of the clip while predicting the next token. */
  attention: Float32Array
  /** Calls made in the same tick share one decoder pass, whose cost is mostly that of reading the weights. */
  appendToken(token: number): Promise<DecoderState>
}

interface TokenNode {
  token: number
  /** The preceding tokens, which this one attends to. */
  ancestors: readonly TokenNode[]
  /** One row for each cache, set once the token is decoded. */
  cacheRows?: Float32Array[]
}

const MASKED_SCORE = -1e9

function getRow(outputs: InferenceSession.ReturnType, name: string, index: number): Float32Array {
  const { data, dims } = outputs[name] as InferenceSession.ReturnType[string]
  const [, width = 0] = dims
  return (data as Float32Array).subarray(index * width, (index + 1) * width)
}

/** Decodes a tree of token sequences for one clip. Sequences share the cache entries of their common prefix. */
export class ClipDecoder {
  readonly #decoder: WhisperDecoder
  readonly #encoderOutputs: EncoderOutputs
  readonly #caches: { name: string; values: Float32Array }[]
  #cachedNodes: TokenNode[] = []
  #batch?: { nodes: TokenNode[]; states: Promise<DecoderState[]> }

  constructor(decoder: WhisperDecoder, encoderOutputs: EncoderOutputs) {
    this.#decoder = decoder
    this.#encoderOutputs = encoderOutputs
    this.#caches = decoder.session.inputNames
      .filter((name) => /^(keys|values)\d/.test(name))
      .map((name) => ({ name, values: new Float32Array(0) }))
  }

  /** Returns the state after `tokens`. Must not be called while another pass is pending. */
  async decodePrompt(tokens: readonly number[]): Promise<DecoderState> {
    const nodes: TokenNode[] = []
    for (const token of tokens) nodes.push({ token, ancestors: [...nodes] })
    return (await this.#runPass(nodes, [nodes.length - 1]))[0] as DecoderState
  }

  async #appendToken(parent: TokenNode, token: number): Promise<DecoderState> {
    if (!this.#batch) {
      const nodes: TokenNode[] = []
      const states = Promise.resolve().then(() => {
        this.#batch = undefined
        return this.#runPass(nodes, [...nodes.keys()])
      })
      this.#batch = { nodes, states }
    }
    const { nodes, states } = this.#batch
    const index = nodes.push({ token, ancestors: [...parent.ancestors, parent] }) - 1
    return (await states)[index] as DecoderState
  }

  /** Returns the cache inputs for `nodes`. Copies only the rows that differ from those of the previous pass. */
  #updateCaches(nodes: TokenNode[]): InferenceSession.FeedsType {
    const { width } = this.#decoder
    const length = nodes.length * width
    const entries = this.#caches.map((cache, cacheIndex) => {
      const isTooShort = cache.values.length < length
      if (isTooShort) cache.values = new Float32Array(2 * length)
      for (const [row, node] of nodes.entries()) {
        if (isTooShort || node !== this.#cachedNodes[row])
          cache.values.set(node.cacheRows?.[cacheIndex] as Float32Array, row * width)
      }
      return [cache.name, new Tensor(cache.values.subarray(0, length), [nodes.length, width])]
    })
    this.#cachedNodes = nodes
    return Object.fromEntries(entries)
  }

  async #runPass(nodes: TokenNode[], outputRows: number[]): Promise<DecoderState[]> {
    const cachedNodes = [...new Set(nodes.flatMap(({ ancestors }) => ancestors))].filter(({ cacheRows }) => cacheRows)
    const columns = [...cachedNodes, ...nodes]
    const mask = nodes.flatMap((node) => {
      const visibleNodes = new Set([...node.ancestors, node])
      return columns.map((column) => (visibleNodes.has(column) ? 0 : MASKED_SCORE))
    })
    const outputs = await this.#decoder.session.run({
      ...this.#encoderOutputs,
      ...this.#updateCaches(cachedNodes),
      tokens: new Tensor(Int32Array.from(nodes, ({ token }) => token)),
      positions: new Tensor(Int32Array.from(nodes, ({ ancestors }) => ancestors.length)),
      mask: new Tensor(Float32Array.from(mask), [nodes.length, columns.length]),
      outputRows: new Tensor(Int32Array.from(outputRows)),
    })
    for (const [row, node] of nodes.entries())
      node.cacheRows = this.#caches.map(({ name }) => getRow(outputs, `${name}New`, row))
    return outputRows.map((row, index) => ({
      logits: getRow(outputs, 'logits', index),
      attention: getRow(outputs, 'attention', index),
      appendToken: (token) => this.#appendToken(nodes[row] as TokenNode, token),
    }))
  }
}
