import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'

export interface BenchmarkRow {
  label: string
  unit: string
  samples: number[]
  baseline?: { label: string; samples: number[] }
  budget?: string
  meetsBudget?: boolean
}

function getQuantile(samples: number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(samples.length * fraction) - 1)] ?? Number.NaN
}

export const getMedian = (samples: number[]) => getQuantile(samples, 0.5)
export const getP95 = (samples: number[]) => getQuantile(samples, 0.95)

/** Returns the duration of `action` in milliseconds. */
export async function measureMs(action: () => unknown): Promise<number> {
  const start = performance.now()
  await action()
  return performance.now() - start
}

export async function collectSamples<Sample>(
  count: number,
  takeSample: (index: number) => Promise<Sample>,
): Promise<Sample[]> {
  const samples: Sample[] = []
  for (let index = 0; index < count; index++) samples.push(await takeSample(index))
  return samples
}

/** Runs `action` once as a warm-up, then returns the durations of `count` more runs. */
export async function collectTimingsMs(count: number, action: () => unknown): Promise<number[]> {
  await action()
  return collectSamples(count, () => measureMs(action))
}

const formatNumber = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: value >= 1000 ? 4 : 3 })

/** Returns the core count, the model and, on Linux, the instruction sets that decide the speed of 8-bit inference. */
function describeProcessor(): string {
  const cpuInfo = existsSync('/proc/cpuinfo') ? readFileSync('/proc/cpuinfo', 'utf8') : ''
  const flags = new Set(cpuInfo.match(/\b(avx2|avx512f|avx(512)?_vnni|amx_int8|asimddp|i8mm)\b/g))
  return [`${availableParallelism()} × ${cpus()[0]?.model.trim()}`, ...flags].join(', ')
}

export const TABLE_HEADER =
  '| what | median | p95 | baseline | ratio | budget | met | processor |\n|---|---|---|---|---|---|---|---|'

export function formatBenchmarkRow({ label, unit, samples, baseline, budget = '', meetsBudget }: BenchmarkRow): string {
  const cells = [
    label,
    `${formatNumber(getMedian(samples))} ${unit}`,
    samples.length > 1 ? formatNumber(getP95(samples)) : '',
    baseline ? `${formatNumber(getMedian(baseline.samples))} ${unit}, ${baseline.label}` : '',
    baseline ? `${formatNumber(getMedian(samples) / getMedian(baseline.samples))}×` : '',
    budget,
    meetsBudget === undefined ? '' : meetsBudget ? 'yes' : '**no**',
    describeProcessor(),
  ]
  return `| ${cells.join(' | ')} |`
}
