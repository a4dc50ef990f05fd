import { z } from 'zod'
import type { BinaryFile } from './binary-file.ts'
import type { WeightTensor } from './weights.ts'

const MAX_HEADER_BYTES = 10_000_000

const entrySchema = z.object({
  dtype: z.enum(['F32', 'F16']),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
})

/** Parses the header of the safetensors `file` and returns a function that reads one tensor by name. */
export function createTensorReader(file: BinaryFile): (name: string) => WeightTensor {
  const headerLength = Number(new DataView(file.readBytes(0, 8)).getBigUint64(0, true))
  if (headerLength > MAX_HEADER_BYTES) throw new Error('not a safetensors file')
  const header: Record<string, unknown> = JSON.parse(Buffer.from(file.readBytes(8, headerLength)).toString())
  return (name) => {
    const entry = entrySchema.safeParse(header[name])
    if (!entry.success) throw new Error(`no 16-bit or 32-bit tensor ${name}`)
    const { dtype, shape, data_offsets: offsets } = entry.data
    const bytes = file.readBytes(8 + headerLength + offsets[0], offsets[1] - offsets[0])
    return { shape, values: dtype === 'F32' ? new Float32Array(bytes) : new Float32Array(new Float16Array(bytes)) }
  }
}
