// A converted model stores its tensors in `weights.bin`, and their types, shapes and offsets in `weights.json`.
import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { readModelJson } from './config.ts'
import type { TensorDescription } from './tensors.ts'

export const WEIGHTS_FILE = 'weights.bin'
const INDEX_FILE = 'weights.json'
const PAGE_BYTES = 4096

const indexSchema = z.record(
  z.string(),
  z.object({ type: z.enum(['FLOAT', 'INT8']), shape: z.array(z.number()), offset: z.number(), length: z.number() }),
)

export type WeightIndex = z.output<typeof indexSchema>

export interface WeightTensor<Values = Float32Array> {
  shape: number[]
  values: Values
}

export type NamedTensor = [name: string, tensor: WeightTensor<Float32Array | Int8Array>]

export function readWeightIndex(directory: string): WeightIndex {
  return indexSchema.parse(readModelJson(directory, INDEX_FILE))
}

/** Writes `tensors` one at a time, each at a page boundary so that the runtime can map it. */
export function writeWeights(directory: string, tensors: Iterable<NamedTensor>): void {
  const index: WeightIndex = {}
  const descriptor = openSync(join(directory, WEIGHTS_FILE), 'w')
  try {
    let offset = 0
    for (const [name, { shape, values }] of tensors) {
      const length = values.byteLength
      const padding = (PAGE_BYTES - (length % PAGE_BYTES)) % PAGE_BYTES
      index[name] = { type: values instanceof Int8Array ? 'INT8' : 'FLOAT', shape, offset, length }
      writeFileSync(descriptor, values)
      writeFileSync(descriptor, new Uint8Array(padding))
      offset += length + padding
    }
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
  writeFileSync(join(directory, INDEX_FILE), JSON.stringify(index), { flush: true })
}

/** Writes an index in which all of `tensors` overlap one range of zeros. */
export function writeZeroWeights(directory: string, tensors: readonly TensorDescription[]): void {
  const index: WeightIndex = {}
  const addEntry = (name: string, type: 'FLOAT' | 'INT8', shape: number[]): void => {
    const length = shape.reduce((product, size) => product * size, type === 'FLOAT' ? 4 : 1)
    index[name] = { type, shape, offset: 0, length }
  }
  for (const { name, shape, isQuantized } of tensors) {
    if (isQuantized) addEntry(`${name}.scales`, 'FLOAT', shape.slice(0, 1))
    addEntry(name, isQuantized ? 'INT8' : 'FLOAT', isQuantized ? shape.toReversed() : shape)
  }
  const maxLength = Math.max(...Object.values(index).map(({ length }) => length))
  writeFileSync(join(directory, WEIGHTS_FILE), new Uint8Array(maxLength))
  writeFileSync(join(directory, INDEX_FILE), JSON.stringify(index))
}
