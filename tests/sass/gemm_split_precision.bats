#!/usr/bin/env bats
load sass

# The demangler shows an enum by its value.
BF16_PROMOTED='split_job<.number_type.3, .summing.1, 256>'
BF16_UNPROMOTED='split_job<.number_type.3, .summing.0, 256>'
FP16_PROMOTED='split_job<.number_type.2, .summing.1, 256>'
BF16_APART='split_job<.number_type.3, .summing.2, 128>'

@test "gemm_split_precision: each of a slice's two pieces takes two steps of six products, or of three" {
    needs FEATURE_WGMMA
    expect_count "$BF16_PROMOTED" 'HGMMA\.64x128x16\.F32\.BF16' -eq 24
    expect_count "$FP16_PROMOTED" 'HGMMA\.64x128x16\.F32 ' -eq 12
    expect_count "$BF16_PROMOTED" 'WARPGROUP\.DEPBAR' -eq 2
}

@test "gemm_split_precision: promotion adds every sum in FP32, and the control adds none" {
    needs FEATURE_WGMMA
    expect_count "$BF16_PROMOTED" FADD -eq 128
    expect_count "$BF16_UNPROMOTED" FADD -eq 0
}

@test "gemm_split_precision: the totals and the sums both stay in registers" {
    needs FEATURE_WGMMA
    expect_count wgmma_pipeline 'LDL|STL' -eq 0
}

@test "gemm_split_precision: on mma.sync a slice takes 32 instructions a product, and nothing spills" {
    needs FEATURE_MMA_BF16
    expect_count 'split_mma_tiles<.number_type.3, .summing.1>' 'HMMA\.16816\.F32\.BF16' -eq 192
    expect_count 'split_mma_tiles<.number_type.2, .summing.1>' 'HMMA\.16816\.F32 ' -eq 96
    expect_count split_mma_tiles 'LDL|STL' -eq 0
}

@test "gemm_split_precision: on mma.sync too, only promotion adds sums in FP32" {
    needs FEATURE_MMA_BF16
    expect_count 'split_mma_tiles<.number_type.3, .summing.1>' FADD -eq 64
    expect_count 'split_mma_tiles<.number_type.3, .summing.0>' FADD -eq 0
}

@test "gemm_split_precision: the guarded route makes six products, and adds its corrections once" {
    needs FEATURE_WGMMA
    expect_count "$BF16_APART" 'HGMMA\.64x128x16\.F32\.BF16' -eq 12
    expect_count "$BF16_APART" FADD -eq 128
}

@test "gemm_split_precision: a survey takes one logarithm a number, and adds up in integers" {
    needs FEATURE_MMA_BF16
    expect_count 'survey_lines<.*(0|false)>' 'MUFU\.LG2' -eq 32
    expect_count survey_lines '(RED|ATOM).*F32' -eq 0
}

@test "gemm_split_precision: the FP64 sums are made by the tensor cores" {
    needs FEATURE_WGMMA
    expect_count 'sum_in_fp64<4, .*(1|true)>' DMMA -eq 16
    expect_count sum_in_fp64 'FFMA|DFMA' -eq 0
}
