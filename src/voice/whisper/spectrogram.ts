import { SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import type { OnnxGraphBuilder, TensorName } from './graph-builder.ts'
import type { WeightTensor } from './weights.ts'

const WINDOW_SAMPLES = 400
const HOP_SAMPLES = 160
const BIN_COUNT = WINDOW_SAMPLES / 2 + 1

// Slaney's mel scale, which Whisper was trained on: linear up to 1 kHz (mel 15), logarithmic above.
const LOG_STEP = Math.log(6.4) / 27
const MAX_MEL = 15 + Math.log(SPEECH_SAMPLE_RATE / 2 / 1000) / LOG_STEP

function convertMelToHertz(mel: number): number {
  return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(LOG_STEP * (mel - 15))
}

/** Returns a Hann-windowed DFT as convolution kernels: all cosines, then all sines. */
function createFourierKernels(): WeightTensor {
  const values = Float32Array.from({ length: 2 * BIN_COUNT * WINDOW_SAMPLES }, (_, index) => {
    const kernel = Math.floor(index / WINDOW_SAMPLES)
    const phase = (2 * Math.PI * (index % WINDOW_SAMPLES)) / WINDOW_SAMPLES
    return (0.5 - 0.5 * Math.cos(phase)) * (kernel < BIN_COUNT ? Math.cos : Math.sin)(phase * (kernel % BIN_COUNT))
  })
  return { shape: [2 * BIN_COUNT, 1, WINDOW_SAMPLES], values }
}

/**
 * Returns triangular mel filters, duplicated so that one matrix product also sums the squared cosine and sine terms.
 */
function createMelFilters(bandCount: number): WeightTensor {
  const getBandEdge = (index: number): number => convertMelToHertz((index * MAX_MEL) / (bandCount + 1))
  const values = Float32Array.from({ length: bandCount * 2 * BIN_COUNT }, (_, index) => {
    const band = Math.floor(index / (2 * BIN_COUNT))
    const hertz = ((index % BIN_COUNT) * SPEECH_SAMPLE_RATE) / WINDOW_SAMPLES
    const [low, middle, high] = [getBandEdge(band), getBandEdge(band + 1), getBandEdge(band + 2)]
    const height = Math.min((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    return (Math.max(0, height) * 2) / (high - low)
  })
  return { shape: [bandCount, 2 * BIN_COUNT], values }
}

/** Adds nodes that compute Whisper's input features, [1, bandCount, frames], from `samples` of shape [1, 1, length]. */
export function addLogMelSpectrogram(graph: OnnxGraphBuilder, samples: TensorName, bandCount: number): TensorName {
  const spectrum = graph.addNode('Conv', [samples, graph.addConstant(createFourierKernels())], {
    strides: [HOP_SAMPLES],
    pads: [WINDOW_SAMPLES / 2, WINDOW_SAMPLES / 2 - 1],
  })
  const power = graph.addNode('MatMul', [
    graph.addConstant(createMelFilters(bandCount)),
    graph.addNode('Mul', [spectrum, spectrum]),
  ])
  const logarithm = graph.addNode('Log', [graph.addNode('Max', [power, graph.addScalar(1e-10)])])
  const scaled = graph.addNode('Mul', [logarithm, graph.addScalar(0.25 / Math.LN10)])
  const floor = graph.addNode('Sub', [graph.addNode('ReduceMax', [scaled]), graph.addScalar(2)])
  return graph.addNode('Add', [graph.addNode('Max', [scaled, floor]), graph.addScalar(1)])
}
