export declare const f32x4: Record<string, (...operands: unknown[]) => number>;
export declare const ROUNDER: number;
export declare const ROUNDER_BITS: number;
