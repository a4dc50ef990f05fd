// Separate from the service, so that pages can import the limit without its schemas.

export const MAX_QUERY_LENGTH = 500
