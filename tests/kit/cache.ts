import envPaths from 'env-paths'

/** The cache for large test downloads: the NW.js runtime and speech models. */
export const testCacheDirectory = process.env.BORI_TEST_CACHE ?? envPaths('bori-tests', { suffix: '' }).cache
