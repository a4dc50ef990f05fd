// Converts Whisper's weights to 8 bits, for Bori's own graphs. Prebuilt exports require 30 s of input, and their
// runtimes accept no vocabulary prompt.
import { copyFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { BinaryFile } from './binary-file.ts'
import { readWhisperConfig, type WhisperShape } from './config.ts'
import { readVersion1Tensors } from './format-v1.ts'
import { createTensorReader } from './safetensors.ts'
import { listTensors } from './tensors.ts'
import { type NamedTensor, type WeightTensor, writeWeights } from './weights.ts'

/** Returns the codes, transposed for `x · codes`, and one scale per output. */
function quantizeMatrix(name: string, { shape: [rows = 0, columns = 0], values }: WeightTensor): NamedTensor[] {
  const codes = new Int8Array(rows * columns)
  const scales = new Float32Array(rows)
  for (let row = 0; row < rows; row++) {
    const start = row * columns
    let peak = 1e-12
    for (let column = 0; column < columns; column++) peak = Math.max(peak, Math.abs(values[start + column] as number))
    scales[row] = peak / 127
    const gain = 127 / peak
    for (let column = 0; column < columns; column++) {
      codes[column * rows + row] = Math.floor((values[start + column] as number) * gain + 0.5)
    }
  }
  return [
    [name, { shape: [columns, rows], values: codes }],
    [`${name}.scales`, { shape: [rows], values: scales }],
  ]
}

function* readCheckpointTensors(path: string, config: WhisperShape): Generator<NamedTensor> {
  using file = new BinaryFile(path)
  const readTensor = createTensorReader(file)
  for (const { name, isQuantized } of Object.values(listTensors(config)).flat()) {
    const tensor = readTensor(`model.${name}`)
    if (isQuantized) yield* quantizeMatrix(name, tensor)
    else yield [name, tensor]
  }
}

/** Converts `source`, a Hugging Face checkpoint or a model in format v1, to the files that `loadWhisper` reads. */
export function convertWhisper(source: string, target: string): void {
  const config = readWhisperConfig(source)
  const checkpointPath = join(source, 'model.safetensors')
  writeWeights(
    target,
    existsSync(checkpointPath) ? readCheckpointTensors(checkpointPath, config) : readVersion1Tensors(source, config),
  )
  for (const name of ['config.json', 'generation_config.json', 'tokenizer.json']) {
    copyFileSync(join(source, name), join(target, name))
  }
}
