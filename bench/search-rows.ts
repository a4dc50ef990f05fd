import { type BenchmarkRow, getMedian } from './report.ts'

interface SearchSamples {
  samples: number[]
  grepSamples: number[]
  /** The same search over a tenth of the documents. */
  tenthSamples: number[]
}

/** Returns a row for each budget of a search: `minSpeedup` over grep, and at most twice the time of a tenth the size. */
export function createSearchRows(
  label: string,
  minSpeedup: number,
  { samples, grepSamples, tenthSamples }: SearchSamples,
): BenchmarkRow[] {
  const row = { label, unit: 'ms', samples }
  return [
    {
      ...row,
      baseline: { label: 'recursive `grep -iF`, files cached', samples: grepSamples },
      budget: `≥ ${minSpeedup}× faster`,
      meetsBudget: getMedian(samples) * minSpeedup <= getMedian(grepSamples),
    },
    {
      ...row,
      baseline: { label: 'a tenth of them', samples: tenthSamples },
      budget: '≤ 2×',
      meetsBudget: getMedian(samples) <= 2 * getMedian(tenthSamples),
    },
  ]
}
