export declare const i32x4: Record<string, (...operands: unknown[]) => number>;
