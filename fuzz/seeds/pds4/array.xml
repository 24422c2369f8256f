<?xml version="1.0"?>
<Product_Observational>
<Observation_Area>
<Observing_System_Component><name>MSL</name><type>Host</type></Observing_System_Component>
<start_sol_number>7</start_sol_number>
<Geometry_Lander>
<Camera_Model_Parameters><model_type>CAHV</model_type><Vector_Center><x unit="m">1</x><y>0</y><z>2</z></Vector_Center></Camera_Model_Parameters>
<Derived_Geometry><solar_azimuth unit="deg">9</solar_azimuth><solar_elevation>9</solar_elevation></Derived_Geometry>
</Geometry_Lander>
</Observation_Area>
<File_Area_Observational>
<File><file_name>data.raw</file_name></File>
<Array_3D_Image>
<offset>2</offset><axes>3</axes><axis_index_order>Last Index Fastest</axis_index_order>
<Element_Array><data_type>SignedMSB2</data_type><scaling_factor>0.5</scaling_factor><value_offset>9</value_offset></Element_Array>
<Axis_Array><axis_name>Line</axis_name><elements>4</elements><sequence_number>1</sequence_number></Axis_Array>
<Axis_Array><axis_name>Band</axis_name><elements>2</elements><sequence_number>2</sequence_number></Axis_Array>
<Axis_Array><axis_name>Sample</axis_name><elements>3</elements><sequence_number>3</sequence_number></Axis_Array>
<Special_Constants><missing_constant>515</missing_constant></Special_Constants>
</Array_3D_Image>
</File_Area_Observational>
</Product_Observational>
