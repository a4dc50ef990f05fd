import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf'
import {
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf'
import { WEIGHTS_FILE, type WeightIndex, type WeightTensor } from './weights.ts'

/** The name of a tensor in a graph. */
export type TensorName = string

const RUNTIME_DOMAIN = 'com.microsoft'

/** Builds an ONNX graph whose weights stay in `WEIGHTS_FILE`. */
export class OnnxGraphBuilder {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = []
  readonly #initializers: MessageInitShape<typeof TensorProtoSchema>[] = []
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = []
  readonly #outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = []
  readonly #weightIndex: WeightIndex
  #nameCounter = 0

  constructor(weightIndex: WeightIndex) {
    this.#weightIndex = weightIndex
  }

  addInput(name: string, type: 'FLOAT' | 'INT32' = 'FLOAT'): TensorName {
    this.#inputs.push(createValueInfo(name, DataType[type]))
    return name
  }

  addOutput(name: string, value: TensorName): void {
    this.#nodes.push({ opType: 'Identity', input: [value], output: [name] })
    this.#outputs.push(createValueInfo(name, DataType.FLOAT))
  }

  /** Adds a node and returns its output name. A leading dot in `operator` selects the `com.microsoft` domain. */
  addNode(operator: string, inputs: TensorName[], attributes: Record<string, number | number[]> = {}): TensorName {
    const outputName = this.#generateName()
    this.#nodes.push({
      opType: operator.replace('.', ''),
      domain: operator.startsWith('.') ? RUNTIME_DOMAIN : '',
      input: inputs,
      output: [outputName],
      attribute: Object.entries(attributes).map(([name, value]) =>
        Array.isArray(value)
          ? { name, type: AttributeType.INTS, ints: value.map(BigInt) }
          : { name, type: AttributeType.INT, i: BigInt(value) },
      ),
    })
    return outputName
  }

  addScalar(value: number): TensorName {
    return this.#addInitializer({ dataType: DataType.FLOAT, floatData: [value] })
  }

  addByte(value: number): TensorName {
    return this.#addInitializer({ dataType: DataType.UINT8, int32Data: [value] })
  }

  addIntegers(...values: number[]): TensorName {
    return this.#addInitializer({
      dataType: DataType.INT64,
      dims: [BigInt(values.length)],
      int64Data: values.map(BigInt),
    })
  }

  addConstant({ shape, values }: WeightTensor): TensorName {
    const rawData = new Uint8Array(values.slice().buffer)
    return this.#addInitializer({ dataType: DataType.FLOAT, dims: shape.map(BigInt), rawData })
  }

  /** Adds a reference to the stored tensor `name`. */
  addWeights(name: string): TensorName {
    const entry = this.#weightIndex[name]
    if (!entry) throw new Error(`no tensor ${name} in ${WEIGHTS_FILE}`)
    const { type, shape, offset, length } = entry
    const externalLocation = { location: WEIGHTS_FILE, offset, length }
    return this.#addInitializer({
      dataType: DataType[type],
      dims: shape.map(BigInt),
      dataLocation: DataLocation.EXTERNAL,
      externalData: Object.entries(externalLocation).map(([key, value]) => ({ key, value: String(value) })),
    })
  }

  serializeModel(): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      opsetImport: [
        { domain: '', version: 17n },
        { domain: RUNTIME_DOMAIN, version: 1n },
      ],
      graph: {
        name: 'whisper',
        node: this.#nodes,
        initializer: this.#initializers,
        input: this.#inputs,
        output: this.#outputs,
      },
    })
    return toBinary(ModelProtoSchema, model)
  }

  #addInitializer(tensor: Omit<MessageInitShape<typeof TensorProtoSchema>, '$typeName'>): TensorName {
    const name = this.#generateName()
    this.#initializers.push({ ...tensor, name })
    return name
  }

  #generateName(): TensorName {
    return `value${this.#nameCounter++}`
  }
}

function createValueInfo(name: string, elemType: DataType): MessageInitShape<typeof ValueInfoProtoSchema> {
  return { name, type: { value: { case: 'tensorType', value: { elemType } } } }
}
