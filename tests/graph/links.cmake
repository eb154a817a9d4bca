target_link_libraries(test_graph PRIVATE gambol::starter hwy::hwy)
