// Format v1 stores each half of a model as an ONNX graph, HALF.onnx, whose unnamed tensors are in HALF.weights.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fromBinary } from '@bufbuild/protobuf'
import { ModelProtoSchema } from 'onnx-buf'
import { BinaryFile } from './binary-file.ts'
import type { WhisperShape } from './config.ts'
import { listTensors } from './tensors.ts'
import type { NamedTensor, WeightTensor } from './weights.ts'

/** The Fourier kernels and the mel filters precede the encoder's weights. */
const SPECTROGRAM_TENSOR_COUNT = 2

/** Subtracts the zero point, 128, from each code of `bytes` in place. */
function convertToSignedCodes(bytes: ArrayBuffer): Int8Array {
  const words = new Int32Array(bytes)
  for (let index = 0; index < words.length; index++) words[index] = (words[index] as number) ^ 0x80808080
  return new Int8Array(bytes)
}

export function* readVersion1Tensors(directory: string, config: WhisperShape): Generator<NamedTensor> {
  for (const [half, tensors] of Object.entries(listTensors(config))) {
    const { graph } = fromBinary(ModelProtoSchema, readFileSync(join(directory, `${half}.onnx`)))
    const initializers = (graph?.initializer ?? [])
      .filter(({ externalData }) => externalData.length > 0)
      .slice(half === 'encoder' ? SPECTROGRAM_TENSOR_COUNT : 0)
    using file = new BinaryFile(join(directory, `${half}.weights`))
    const readNextTensor = <Values>(name: string, decode: (bytes: ArrayBuffer) => Values): WeightTensor<Values> => {
      const initializer = initializers.shift()
      if (!initializer) throw new Error(`no tensor ${name} in ${half}.onnx`)
      const { offset, length } = Object.fromEntries(initializer.externalData.map(({ key, value }) => [key, value]))
      return { shape: initializer.dims.map(Number), values: decode(file.readBytes(Number(offset), Number(length))) }
    }
    for (const { name, isQuantized } of tensors) {
      if (isQuantized) yield [name, readNextTensor(name, convertToSignedCodes)]
      const floatName = isQuantized ? `${name}.scales` : name
      yield [floatName, readNextTensor(floatName, (bytes) => new Float32Array(bytes))]
    }
  }
}
